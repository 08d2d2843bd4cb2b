package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.service.Indexes;
import io.hudisql.core.service.RecordIndexBuild;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.write.IndexFile;
import io.hudisql.core.write.IndexGroups;
import io.hudisql.core.write.WriteTokens;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.ExecutorEngine;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.spark.write.SortedKeys;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** The Spark jobs that write a record index for the rows that a table has. */
public final class IndexBuildJob implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String location;
  private final List<Slice> slices;
  private final Broadcast<SharedConf> conf;

  private IndexBuildJob(SparkSession session, Snapshot snapshot) {
    location = snapshot.definition().location();
    slices = new ArrayList<>(snapshot.slices(snapshot.partitions()));
    conf = SharedConf.broadcast(session, snapshot.handle().conf());
  }

  /** The table's indexes, to be built on executors. */
  public static Indexes indexesOf(SparkSession session, TableHandle handle) {
    return new Indexes(
        handle,
        new ExecutorEngine(session),
        build -> new IndexBuildJob(session, build.snapshot()).run(session, build));
  }

  private void run(SparkSession session, RecordIndexBuild build) throws IOException {
    JobPhases.enter(session.sparkContext(), "building the record index");
    Snapshot snapshot = build.snapshot();
    Target target = new Target(HudiTables.relation(new HudiTable(session, snapshot, null)));
    Map<String, Long> rows = rowsByPartition(session, target, snapshot);
    long count = rows.values().stream().mapToLong(Long::longValue).sum();
    build.complete(
        rows,
        (groups, instant) ->
            Jobs.collect(
                Jobs.map(
                    SortedKeys.of(
                        session, target, snapshot, slices, new long[slices.size()], count, groups),
                    (task, keys) -> write(task, keys, groups, instant))),
        Transactions.lockOf(snapshot));
  }

  private Map<String, Long> rowsByPartition(
      SparkSession session, Target target, Snapshot snapshot) {
    Map<String, Long> rows = new TreeMap<>();
    slices.forEach(slice -> rows.put(slice.partition(), 0L));
    QueryPlans.dataset(
            session,
            Plans.project(
                Collections.singletonList(Exprs.alias(target.slice(), "slice")),
                target.scan(snapshot, SortedKeys.numbering(slices))))
        .groupBy("slice")
        .count()
        .collectAsList()
        .forEach(
            row -> rows.merge(slices.get(row.getInt(0)).partition(), row.getLong(1), Long::sum));
    return rows;
  }

  private Iterator<HoodieWriteStat> write(
      int task, Iterator<InternalRow> keys, IndexGroups groups, String instant) throws IOException {
    return SortedKeys.write(
            keys,
            slices,
            group ->
                new IndexFile(
                    location,
                    conf.value().get(),
                    groups.id(group),
                    instant,
                    WriteTokens.next(task, true)))
        .iterator();
  }
}
