package io.hudisql.core.snapshot;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.Declarations;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.exception.TableNotFoundException;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** Where a table is, what it is called, and the settings that its catalog entry and session add. */
public final class TableHandle {
  private final String name;
  private final String location;
  private final Configuration conf;
  private final Map<String, String> catalogSettings;
  private final Map<String, String> sessionSettings;

  public TableHandle(
      String name,
      String location,
      Configuration conf,
      Map<String, String> catalogSettings,
      Map<String, String> sessionSettings) {
    this.name = name;
    this.location = location;
    this.conf = conf;
    this.catalogSettings = catalogSettings;
    this.sessionSettings = sessionSettings;
  }

  public TableHandle inSession(Configuration newConf, Map<String, String> newSessionSettings) {
    return new TableHandle(name, location, newConf, catalogSettings, newSessionSettings);
  }

  public String name() {
    return name;
  }

  public String location() {
    return location;
  }

  public Configuration conf() {
    return conf;
  }

  public boolean exists() throws IOException {
    HoodieStorage storage = Storage.open(location, conf);
    StoragePath folder = new StoragePath(location, HoodieTableMetaClient.METAFOLDER_NAME);
    return storage.exists(new StoragePath(folder, HoodieTableConfig.HOODIE_PROPERTIES_FILE))
        || storage.exists(new StoragePath(folder, HoodieTableConfig.HOODIE_PROPERTIES_FILE_BACKUP));
  }

  /** A client with the timeline as it is now. */
  public HoodieTableMetaClient open() {
    try {
      return HoodieTableMetaClient.builder()
          .setStorage(Storage.open(location, conf))
          .setBasePath(location)
          .setLoadActiveTimelineOnLoad(true)
          .build();
    } catch (TableNotFoundException missing) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with(location).causedBy(missing);
    }
  }

  public Snapshot latest() {
    HoodieTableMetaClient table = open();
    return new Snapshot(
        this,
        table,
        define(table, Commits.completed(table)),
        Commits.completed(table),
        FileListing.current(table));
  }

  /** The table as it was when only {@code commits} were in. */
  public Snapshot at(HoodieTableMetaClient table, HoodieTimeline commits) {
    return new Snapshot(this, table, define(table, commits), commits, FileListing.detached());
  }

  private TableDefinition define(HoodieTableMetaClient table, HoodieTimeline commits) {
    Map<String, String> settings = new HashMap<>(table.getTableConfig().propsMap());
    settings.putAll(catalogSettings);
    String schema = TableSchemas.at(table, commits);
    ColumnHistory history;
    try {
      settings.putAll(StoredSettings.read(table));
      history = TableSchemas.history(table, commits, schema);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    TableSchemas.declarations(table, commits, settings.containsKey(StoredSettings.COLUMNS))
        .ifPresent(declared -> Declarations.replace(settings, declared));
    return new TableDefinition(
        name,
        location,
        table.getTableConfig(),
        schema,
        history,
        withImpliedChangelog(
            table, withImpliedIndex(table, Settings.of(settings, sessionSettings))));
  }

  private static Settings withImpliedChangelog(HoodieTableMetaClient table, Settings settings) {
    return Changelogs.isOne(table)
        ? settings.with(Collections.singletonMap(Settings.CHANGELOG, "true"))
        : settings;
  }

  /** A global record index has one entry for each key, so it makes keys unique in the table. */
  private static Settings withImpliedIndex(HoodieTableMetaClient table, Settings settings) {
    boolean implied =
        !settings.text(Settings.INDEX_TYPE).isPresent()
            && table
                .getTableConfig()
                .isMetadataPartitionAvailable(MetadataPartitionType.RECORD_INDEX)
            && !table
                .getIndexForMetadataPartition(IndexNames.RECORD)
                .map(HoodieRecordIndex::isPartitioned)
                .orElse(false);
    return implied
        ? settings.with(Collections.singletonMap(Settings.INDEX_TYPE, "RECORD_INDEX"))
        : settings;
  }
}
