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
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;

/** Loads a table's state through Hudi 0.11's client. */
final class Snapshots {
  private Snapshots() {}

  static HoodieTableMetaClient open(TableHandle handle) {
    try {
      if (!handle.exists()) {
        throw ErrorClass.HUDI_NOT_A_TABLE.with(handle.location());
      }
      TableFeatures.checkVersion(
          handle.name(),
          new HoodieTableConfig(handle.files(), handle.metaFolder().toString(), null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return HoodieTableMetaClient.builder()
        .setConf(handle.conf())
        .setBasePath(handle.location())
        .setLoadActiveTimelineOnLoad(true)
        .build();
  }

  static Snapshot latest(TableHandle handle) {
    HoodieTableMetaClient table = open(handle);
    try {
      return new Snapshot(handle, table, define(handle, table));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** This line remembers no table. */
  static Snapshot recent(TableHandle handle) {
    return latest(handle);
  }

  static Snapshot confirmed(TableHandle handle) {
    return latest(handle);
  }

  private static TableDefinition define(TableHandle handle, HoodieTableMetaClient table)
      throws IOException {
    Map<String, String> settings = handle.tableSettings(table, StoredSettings.read(table));
    // A payload is a fact about the table, and what counts of schema on read is whether it was
    // used.
    Map<String, String> session = handle.userSettings();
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
        handle.name(),
        handle.location(),
        table.getTableConfig(),
        schema(handle, table).toString(),
        Settings.of(settings, session));
  }

  private static Schema schema(TableHandle handle, HoodieTableMetaClient table) {
    Schema schema =
        Commits.newestFirst(table, Commits.completed(table))
            .filter(Commits::changesRows)
            .map(commit -> String.valueOf(commit.getMetadata(HoodieCommitMetadata.SCHEMA_KEY)))
            .filter(json -> json.startsWith("{"))
            .findFirst()
            .map(new Schema.Parser()::parse)
            .orElseGet(() -> uncommittedSchema(handle, table));
    return schema.getField(HoodieRecord.RECORD_KEY_METADATA_FIELD) == null
        ? schema
        : HoodieAvroUtils.removeMetadataFields(schema);
  }

  private static Schema uncommittedSchema(TableHandle handle, HoodieTableMetaClient table) {
    try {
      return new TableSchemaResolver(table).getTableAvroSchema(false);
    } catch (Exception none) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with(handle.location()).causedBy(none);
    }
  }
}
