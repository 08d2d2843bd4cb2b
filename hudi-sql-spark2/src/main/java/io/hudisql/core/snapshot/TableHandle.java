package io.hudisql.core.snapshot;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.storage.MetaFolder;
import io.hudisql.core.table.FixedProperties;
import io.hudisql.core.table.Settings;
import io.hudisql.core.table.StoredSettings;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.core.table.TableProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;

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

  public FileSystem files() throws IOException {
    return new Path(location).getFileSystem(conf);
  }

  public Path metaFolder() {
    return new Path(location, HoodieTableMetaClient.METAFOLDER_NAME);
  }

  public boolean exists() throws IOException {
    return files().exists(new Path(metaFolder(), HoodieTableConfig.HOODIE_PROPERTIES_FILE))
        || files().exists(new Path(metaFolder(), HoodieTableConfig.HOODIE_PROPERTIES_FILE_BACKUP));
  }

  public Snapshot latest() {
    try {
      if (!exists()) {
        throw ErrorClass.HUDI_NOT_A_TABLE.with(location);
      }
      TableFeatures.checkVersion(
          name, new HoodieTableConfig(files(), metaFolder().toString(), null));
      HoodieTableMetaClient table =
          HoodieTableMetaClient.builder()
              .setConf(conf)
              .setBasePath(location)
              .setLoadActiveTimelineOnLoad(true)
              .build();
      return new Snapshot(this, table, define(table));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private TableDefinition define(HoodieTableMetaClient table) throws IOException {
    Map<String, String> settings = new HashMap<>(table.getTableConfig().propsMap());
    catalogSettings.forEach(settings::put);
    settings.putAll(StoredSettings.read(table));
    // A payload is a fact about the table, and what counts of schema on read is whether it was
    // used.
    Map<String, String> session = new HashMap<>(sessionSettings);
    session.remove(TableProperties.PAYLOAD_CLASS);
    session.put(
        FixedProperties.SCHEMA_ON_READ,
        Boolean.toString(!new MetaFolder(table).list(".schema").isEmpty()));
    // Flink declares a changelog only in its files.
    if (table.getTableType() == HoodieTableType.MERGE_ON_READ
        && !settings.containsKey(StoredSettings.CREATED_HERE)
        && new TableSchemaResolver(table).hasOperationField()) {
      session.put(Settings.CHANGELOG, "true");
    }
    return new TableDefinition(
        name,
        location,
        table.getTableConfig(),
        schema(table).toString(),
        Settings.of(settings, session));
  }

  private Schema schema(HoodieTableMetaClient table) {
    Schema schema =
        Commits.newestFirst(table, Commits.completed(table))
            .filter(Commits::changesRows)
            .map(commit -> String.valueOf(commit.getMetadata(HoodieCommitMetadata.SCHEMA_KEY)))
            .filter(json -> json.startsWith("{"))
            .findFirst()
            .map(new Schema.Parser()::parse)
            .orElseGet(() -> uncommittedSchema(table));
    return schema.getField(HoodieRecord.RECORD_KEY_METADATA_FIELD) == null
        ? schema
        : HoodieAvroUtils.removeMetadataFields(schema);
  }

  private Schema uncommittedSchema(HoodieTableMetaClient table) {
    try {
      return new TableSchemaResolver(table).getTableAvroSchema(false);
    } catch (Exception none) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with(location).causedBy(none);
    }
  }
}
