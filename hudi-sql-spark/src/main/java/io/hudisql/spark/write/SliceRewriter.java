package io.hudisql.spark.write;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.route.Routes;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.Destination;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** Rewrites slices with no change to their rows: Spark's share of a compaction. */
public final class SliceRewriter implements Compaction.Rewriter {
  private final SparkSession session;

  private SliceRewriter(SparkSession session) {
    this.session = session;
  }

  public static Compaction compaction(SparkSession session, Transactions transactions) {
    return new Compaction(transactions, new SliceRewriter(session));
  }

  @Override
  public List<WrittenFile> rewrite(Snapshot snapshot, WriteContext context, List<Slice> slices) {
    JobPhases.enter(session.sparkContext(), "compacting");
    TableSchema schema = new TableSchema(snapshot.definition(), Collections.emptyList());
    ChangeFormat format =
        new ChangeFormat(
            snapshot,
            schema,
            new KeyEncoder(schema, Optional::empty),
            Collections.emptyList(),
            Optional.empty(),
            true,
            false);
    List<Destination> destinations =
        slices.stream()
            .map(slice -> new Destination(slice, Destination.Mode.REWRITE, true))
            .collect(Collectors.toList());
    Routes routes =
        new Routes(
            destinations,
            Collections.emptyList(),
            Collections.emptyMap(),
            Collections.emptyMap(),
            session.sparkContext().defaultParallelism());
    return new WriteJob(session, snapshot, context, format)
        .run(session, routes, Sessions.context(session).emptyRDD())
        .files();
  }
}
