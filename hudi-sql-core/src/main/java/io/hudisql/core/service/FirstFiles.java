package io.hudisql.core.service;

import io.hudisql.core.snapshot.IndexedColumns;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.Snapshots;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.timeline.Instants;
import io.hudisql.core.write.IndexGroups;
import io.hudisql.table.definition.NewTable;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.MetaFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.model.HoodieIndexMetadata;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.metadata.HoodieMetadataPayload;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.metadata.HoodieTableMetadataKeyGenerator;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

/**
 * The files of a new table, as one entry of its commit log. Hudi would take some three hundred
 * requests, one after another, to make the same table.
 */
public final class FirstFiles {
  private static final String INDEX_DEFINITIONS =
      String.join(
          "/",
          HoodieTableMetaClient.METAFOLDER_NAME,
          HoodieTableMetaClient.INDEX_DEFINITION_FOLDER_NAME,
          HoodieTableMetaClient.INDEX_DEFINITION_FILE_NAME);

  private final TableHandle handle;
  private final Properties properties;
  private final Map<String, byte[]> files = new HashMap<>();

  private FirstFiles(TableHandle handle, Properties properties) {
    this.handle = handle;
    this.properties = properties;
  }

  /** Any indexes that we cannot spell are left to {@link MetadataTable#initialize}. */
  public static Entry of(NewTable table, TableHandle handle, String database, String name)
      throws IOException {
    FirstFiles first = new FirstFiles(handle, table.hudiProperties(database, name));
    byte[] spelled = first.spell(first.properties);
    Properties recorded = new Properties();
    recorded.load(new ByteArrayInputStream(spelled));
    first.files.putAll(StoredSettings.firstFile(table.settingsBeside(recorded)));

    Map<String, byte[]> drafted = new HashMap<>(first.files);
    drafted.put(MetaFiles.PROPERTIES, spelled);
    Snapshot draft = Snapshots.draft(handle, drafted);
    first.files.putAll(archive(draft.metaClient()));
    if (MetadataTable.canSpell(draft.definition())
        && !HudiConfigs.wantedIndexes(draft.definition()).isEmpty()) {
      first.addMetadataTable(draft);
    }
    return new Entry().then(first.files).then(MetaFiles.PROPERTIES, first.spell(first.properties));
  }

  /**
   * Hudi needs the folders of the timeline and its archive, and an object store has no empty ones.
   */
  private static Map<String, byte[]> archive(HoodieTableMetaClient table) {
    return Collections.singletonMap(
        FSUtils.getRelativePartitionPath(table.getBasePath(), table.getArchivePath()) + "/.keep",
        HadoopFiles.blank());
  }

  private void addMetadataTable(Snapshot draft) throws IOException {
    HoodieTableMetaClient table = draft.metaClient();
    TableDefinition definition = draft.definition();
    Map<MetadataPartitionType, Integer> groups = new EnumMap<>(MetadataPartitionType.class);
    groups.put(MetadataPartitionType.FILES, 1);
    List<HoodieIndexDefinition> defined = new ArrayList<>();
    if (HudiConfigs.wantedIndexes(definition).contains(IndexNames.RECORD)) {
      boolean byPartition = HudiConfigs.partitionedRecordIndexAsked(definition.settings());
      defined.add(RecordIndexBuild.definition(table, byPartition));
      groups.put(
          MetadataPartitionType.RECORD_INDEX,
          byPartition ? 0 : IndexGroups.fewest(definition, false));
    }
    if (HudiConfigs.wantedIndexes(definition).contains(IndexNames.COLUMN_STATS)) {
      defined.add(IndexedColumns.of(table, definition).definition(table));
      groups.put(
          MetadataPartitionType.COLUMN_STATS,
          groups(definition, HoodieMetadataConfig.METADATA_INDEX_COLUMN_STATS_FILE_GROUP_COUNT));
      if (definition.config().isTablePartitioned()) {
        groups.put(
            MetadataPartitionType.PARTITION_STATS,
            groups(
                definition, HoodieMetadataConfig.METADATA_INDEX_PARTITION_STATS_FILE_GROUP_COUNT));
      }
    }
    if (!defined.isEmpty()) {
      addIndexDefinitions(defined);
    }
    properties.setProperty(
        HoodieTableConfig.TABLE_METADATA_PARTITIONS.key(),
        groups.keySet().stream()
            .map(MetadataPartitionType::getPartitionPath)
            .sorted()
            .collect(Collectors.joining(",")));

    // The two timelines have one layout, so the table's client can spell the other's files.
    MetadataCommit commit =
        new MetadataCommit(table, HoodieTableMetadata.SOLO_COMMIT_TIMESTAMP + "000");
    for (Map.Entry<MetadataPartitionType, Integer> index : groups.entrySet()) {
      commit.addEmpty(index.getKey(), index.getValue());
    }
    files.putAll(commit.files(Instants.nextTime(table, Instants.zone(definition.config()), "")));
    files.putAll(MetadataTable.inside(archive(table)));
    files.put(
        Snapshot.METADATA + "/" + MetaFiles.PROPERTIES, spell(metadataProperties(definition)));
  }

  /** Each file group of an index costs every commit an upload. */
  private static int groups(TableDefinition table, ConfigProperty<Integer> count) {
    return Math.toIntExact(table.settings().number(count.key(), 1, 1));
  }

  private void addIndexDefinitions(List<HoodieIndexDefinition> indexes) throws IOException {
    HoodieIndexMetadata all =
        new HoodieIndexMetadata(
            indexes.stream()
                .collect(Collectors.toMap(HoodieIndexDefinition::getIndexName, index -> index)));
    files.put(INDEX_DEFINITIONS, all.toJson().getBytes(StandardCharsets.UTF_8));
    properties.setProperty(
        HoodieTableConfig.RELATIVE_INDEX_DEFINITION_PATH.key(), INDEX_DEFINITIONS);
  }

  private static Properties metadataProperties(TableDefinition table) {
    return HoodieTableMetaClient.newTableBuilder()
        .setTableType(HoodieTableType.MERGE_ON_READ)
        .setTableName(table.config().getTableName() + "_metadata")
        .setTableVersion(table.version())
        .setArchiveLogFolder(HoodieTableConfig.TIMELINE_HISTORY_PATH.defaultValue())
        .setPayloadClassName(HoodieMetadataPayload.class.getName())
        .setBaseFileFormat(HoodieFileFormat.HFILE.name())
        .setRecordKeyFields(HoodieMetadataPayload.KEY_FIELD_NAME)
        .setPopulateMetaFields(false)
        .setKeyGeneratorClassProp(HoodieTableMetadataKeyGenerator.class.getName())
        .build();
  }

  /** The file that Hudi would write, with its defaults and checksum. */
  private byte[] spell(Properties given) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    StoragePath folder = new StoragePath(handle.location());
    HoodieStorage inMemory =
        new HoodieHadoopStorage(folder, new HadoopStorageConfiguration(handle.conf())) {
          @Override
          public boolean exists(StoragePath path) {
            return true;
          }

          @Override
          public OutputStream create(StoragePath path) {
            return content;
          }
        };
    // Given a time zone, Hudi would set the clock of the whole process to it.
    Properties zoneless = new Properties();
    zoneless.putAll(given);
    Object zone = zoneless.remove(Setting.TIMELINE_ZONE.key());
    HoodieTableConfig.create(inMemory, folder, zoneless);
    if (zone != null) {
      content.write(
          (Setting.TIMELINE_ZONE.key() + "=" + zone + "\n").getBytes(StandardCharsets.ISO_8859_1));
    }
    return content.toByteArray();
  }
}
