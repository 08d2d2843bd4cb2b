package io.hudisql.core.snapshot;

import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.storage.MetaFiles;
import io.hudisql.table.storage.Requests;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.exception.TableNotFoundException;
import org.apache.hudi.index.record.HoodieRecordIndex;
import org.apache.hudi.metadata.MetadataPartitionType;
import org.apache.hudi.storage.HoodieStorage;

/** Loads a table's state through Hudi's client. */
public final class Snapshots {
  private Snapshots() {}

  static HoodieTableMetaClient open(TableHandle handle) {
    return look(handle, files -> Optional.empty()).table;
  }

  static Snapshot latest(TableHandle handle) {
    return of(handle, look(handle, files -> Optional.empty()));
  }

  static Snapshot recent(TableHandle handle) {
    return of(handle, look(handle, files -> MetaFiles.recent(new Path(handle.location()))));
  }

  static Snapshot confirmed(TableHandle handle) {
    return of(
        handle,
        look(
            handle,
            files -> {
              Optional<MetaFiles> recent = MetaFiles.recent(new Path(handle.location()));
              return recent.isPresent() && recent.get().hasCurrentTimeline(files)
                  ? recent
                  : Optional.empty();
            }));
  }

  /** A table that is not stored yet, and would have just these files. */
  public static Snapshot draft(TableHandle handle, Map<String, byte[]> files) {
    return of(
        handle,
        look(handle, unused -> Optional.of(MetaFiles.of(new Path(handle.location()), files))));
  }

  private static Look look(
      TableHandle handle, Requests.Lookup<FileSystem, Optional<MetaFiles>> remembered) {
    HoodieStorage storage = Storage.open(handle.location(), handle.conf());
    FileSystem files = Storage.fileSystem(storage);
    try {
      Optional<MetaFiles> known = remembered.run(files);
      MetaFiles meta =
          known.isPresent() ? known.get() : MetaFiles.look(files, new Path(handle.location()));
      TableFeatures.checkKnownVersion(handle.name(), meta.read(files, MetaFiles.PROPERTIES));
      return new Look(storage, handle.location(), meta);
    } catch (FileNotFoundException | TableNotFoundException missing) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with(handle.location()).causedBy(missing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Snapshot of(TableHandle handle, Look look) {
    HoodieTableMetaClient table = look.table;
    HoodieTimeline commits = Commits.completed(table);
    TableDefinition definition =
        define(
            handle,
            table,
            commits,
            () -> StoredSettings.parse(table, look.meta.settings(Storage.fileSystem(table))));
    return new Snapshot(handle, table, definition, commits, FileListing.current(table), look);
  }

  /** The table as it was when only {@code commits} were in. */
  public static Snapshot at(Snapshot latest, HoodieTimeline commits) {
    TableHandle handle = latest.handle();
    HoodieTableMetaClient table = latest.metaClient();
    TableDefinition definition = define(handle, table, commits, latest::storedSettings);
    return new Snapshot(handle, table, definition, commits, FileListing.detached(), null);
  }

  private static TableDefinition define(
      TableHandle handle,
      HoodieTableMetaClient table,
      HoodieTimeline commits,
      Requests.Request<Map<String, String>> stored) {
    Map<String, String> settings;
    String schema = TableSchemas.at(table, commits);
    ColumnHistory history;
    try {
      settings = handle.tableSettings(table, stored.run());
      history = TableSchemas.history(table, commits, schema);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    TableSchemas.declarations(table, commits, settings.containsKey(StoredSettings.COLUMNS))
        .ifPresent(declared -> Declarations.replace(settings, declared));
    return new TableDefinition(
        handle.name(),
        handle.location(),
        table.getTableConfig(),
        schema,
        history,
        withImpliedChangelog(
            table, withImpliedIndex(table, Settings.of(settings, handle.userSettings()))));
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
