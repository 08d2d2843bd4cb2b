package io.hudisql.spark.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.iceberg.FieldIds;
import io.hudisql.core.iceberg.IcebergEngine;
import io.hudisql.core.iceberg.IcebergLayout;
import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.read.SliceJobs;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.snapshot.Slice;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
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

  @Override
  public List<ShownGroup> show(Snapshot snapshot, IcebergLayout layout, List<Slice> slices) {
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
