package io.hudisql.spark.iceberg;

import io.hudisql.core.fetch.ReadAhead;
import io.hudisql.core.iceberg.IcebergEngine;
import io.hudisql.core.iceberg.IcebergLayout;
import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.read.SliceJobs;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.snapshot.Slice;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Does for Iceberg metadata what takes Spark. */
public final class SparkIceberg implements IcebergEngine {
  private final SparkSession session;

  public SparkIceberg(SparkSession session) {
    this.session = session;
  }

  @Override
  public IcebergLayout layoutOf(TableDefinition table) {
    return new IcebergColumns(table).layout();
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
