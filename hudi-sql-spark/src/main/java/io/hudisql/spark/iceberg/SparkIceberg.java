package io.hudisql.spark.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.iceberg.FieldIds;
import io.hudisql.core.iceberg.IcebergEngine;
import io.hudisql.core.iceberg.IcebergLayout;
import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.parquet.Encryption;
import io.hudisql.core.parquet.SourceFile;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.read.SliceJobs;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.snapshot.Slice;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.spark.sql.SparkSession;

/** Does for Iceberg metadata what takes Spark. */
public final class SparkIceberg implements IcebergEngine {
  private static final Cache<List<Object>, IcebergLayout> LAYOUTS =
      Caffeine.newBuilder().maximumSize(100).build();

  private final SparkSession session;

  public SparkIceberg(SparkSession session) {
    this.session = session;
  }

  @Override
  public IcebergLayout layoutOf(TableDefinition table) {
    List<Object> key =
        Arrays.asList(
            table.name(),
            table.location(),
            table.config().propsMap(),
            table.settings().declarations(),
            FieldIds.of(table));
    return Objects.requireNonNull(LAYOUTS.get(key, unused -> new IcebergColumns(table).layout()));
  }

  /** Fails for columns or settings that Iceberg's readers cannot be shown. */
  public void checkDefinition(TableDefinition table) {
    layoutOf(table);
    Encryption.checkIsOff(table.name(), Sessions.hadoopConf(session));
  }

  /** The same for files. It reads the footer of each base file. */
  public void checkFiles(Snapshot snapshot) {
    String name = snapshot.definition().name();
    try (JobPhases phases = new JobPhases(session, name)) {
      phases.start("checking files for Iceberg's readers");
      if (SliceJobs.each(
              session,
              snapshot,
              new TableSchema(snapshot.definition(), Collections.emptyList()),
              snapshot.slices(partition -> true),
              ReadAhead.Use.BASE_FOOTER,
              (reader, files, conf) ->
                  files.base().filter(base -> SourceFile.isEncrypted(base.footer())).isPresent())
          .contains(true)) {
        throw Encryption.refusalToShow(name);
      }
    } catch (Exception failure) {
      // The footer itself may be encrypted, and no key be at hand.
      if (ExceptionUtils.indexOfType(failure, ParquetCryptoRuntimeException.class) >= 0) {
        throw Encryption.refusalToShow(name).causedBy(failure);
      }
      throw failure;
    }
  }

  @Override
  public List<ShownGroup> show(Snapshot snapshot, IcebergLayout layout, List<Slice> slices) {
    Encryption.checkIsOff(snapshot.definition().name(), snapshot.handle().conf());
    TableSchema schema = new TableSchema(snapshot.definition(), Collections.emptyList());
    try (JobPhases phases = new JobPhases(session, snapshot.definition().name())) {
      phases.start("describing files for Iceberg's readers");
      return SliceJobs.each(
          session,
          snapshot,
          schema,
          slices,
          ReadAhead.Use.ROW_COUNT,
          new SliceMirror(schema, layout));
    }
  }
}
