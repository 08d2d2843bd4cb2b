package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.Compaction;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.write.SliceRewriter;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.common.util.CompactionUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The COMPACTION statements and {@code run_compaction}. */
public final class Compactions {
  public static final StructType RESULT =
      StructType.fromDDL("timestamp STRING, operation_size INT, state STRING");

  private final SparkSession session;
  private final TableHandle handle;

  public Compactions(SparkSession session, TableHandle handle) {
    if (handle.open().getTableType() != HoodieTableType.MERGE_ON_READ) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "use compaction",
          handle.name(),
          "only a merge-on-read table has logs. OPTIMIZE joins small files");
    }
    this.session = session;
    this.handle = handle;
  }

  /** Plans the compaction of each file group that has at least this many logs. */
  public List<Row> schedule(long leastLogs) throws IOException {
    Optional<String> planned =
        compaction().schedule(partition -> true, slice -> slice.logs().size() >= leastLogs);
    return describe(time -> planned.equals(Optional.of(time)), 1);
  }

  /** Runs the oldest plans. */
  public List<Row> execute(long limit) throws IOException {
    return execute(
        Compaction.pending(handle.open()).stream().limit(limit).collect(Collectors.toList()));
  }

  public List<Row> execute(List<String> instants) throws IOException {
    List<String> pending = Compaction.pending(handle.open());
    for (String instant : instants) {
      if (!pending.contains(instant)) {
        throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
            "the compaction of " + handle.name(),
            "no compaction " + instant + " is pending. SHOW COMPACTION lists them");
      }
    }
    for (String instant : new TreeSet<>(instants)) {
      compaction().execute(instant);
    }
    return describe(instants::contains, instants.size());
  }

  /** Runs the oldest plans, and then compacts what has no plan. */
  public List<Row> run(long limit, long leastLogs) throws IOException {
    List<Row> earlier = execute(limit);
    Optional<String> last =
        compaction().compact(partition -> true, slice -> slice.logs().size() >= leastLogs);
    List<Row> all = new ArrayList<>(describe(time -> last.equals(Optional.of(time)), 1));
    all.addAll(earlier);
    return all;
  }

  public List<Row> show(long limit) {
    return describe(time -> true, limit);
  }

  private List<Row> describe(Predicate<String> instants, long limit) {
    HoodieTableMetaClient table = handle.open();
    return table
        .getActiveTimeline()
        .getTimelineOfActions(
            CollectionUtils.createSet(
                HoodieTimeline.COMPACTION_ACTION, HoodieTimeline.COMMIT_ACTION))
        .getReverseOrderedInstants()
        .filter(instant -> instants.test(instant.requestedTime()))
        .limit(limit)
        .map(
            instant ->
                RowFactory.create(
                    instant.requestedTime(),
                    instant.isCompleted()
                        ? Commits.read(table, instant).getWriteStats().size()
                        : CompactionUtils.getCompactionPlan(table, instant.requestedTime())
                            .getOperations()
                            .size(),
                    instant.getState().name()))
        .collect(Collectors.toList());
  }

  private Compaction compaction() {
    return SliceRewriter.compaction(session, StatementRun.transactions(session, handle));
  }
}
