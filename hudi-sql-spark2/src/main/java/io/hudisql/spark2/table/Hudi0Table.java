package io.hudisql.spark2.table;

import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.StoredTable;
import io.hudisql.table.snapshot.TableAddress;
import io.hudisql.table.storage.MetaFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;

/** A table, opened by Hudi 0.11. */
public final class Hudi0Table extends TableAddress implements StoredTable<Hudi0Snapshot> {
  public Hudi0Table(TableAddress address) {
    super(address);
  }

  @Override
  public Hudi0Table inSession(Configuration newConf, Map<String, String> newSessionSettings) {
    return new Hudi0Table(super.inSession(newConf, newSessionSettings));
  }

  @Override
  public Hudi0Table withOptions(Map<String, String> newOptions) {
    return new Hudi0Table(super.withOptions(newOptions));
  }

  @Override
  public HoodieTableMetaClient open() {
    try {
      if (!exists()) {
        throw ErrorClass.HUDI_NOT_A_TABLE.with(location());
      }
      Hudi0Features.checkVersion(
          name(), new HoodieTableConfig(files(), metaFolder().toString(), null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HoodieTableMetaClient.builder()
        .setConf(conf())
        .setBasePath(location())
        .setLoadActiveTimelineOnLoad(true)
        .build();
  }

  @Override
  public Hudi0Snapshot latest() {
    HoodieTableMetaClient table = open();
    try {
      return new Hudi0Snapshot(this, table, define(table));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Hudi0Definition define(HoodieTableMetaClient table) throws IOException {
    Map<String, String> settings = tableSettings(table, StoredSettings.read(table));
    // A payload is a fact about the table, and what counts of schema on read is whether it was
    // used.
    Map<String, String> session = userSettings();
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
    return new Hudi0Definition(
        name(),
        location(),
        table.getTableConfig(),
        schema(table).toString(),
        Settings.of(settings, session));
  }

  private Schema schema(HoodieTableMetaClient table) {
    Schema schema =
        Hudi0Commits.newestFirst(table, Hudi0Commits.completed(table))
            .filter(CommitContents::changesRows)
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
      throw ErrorClass.HUDI_NOT_A_TABLE.with(location()).causedBy(none);
    }
  }
}
