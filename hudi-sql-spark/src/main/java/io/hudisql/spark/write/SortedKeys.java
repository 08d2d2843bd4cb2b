package io.hudisql.spark.write;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.IndexGroups;
import io.hudisql.core.write.IndexWriter;
import io.hudisql.core.write.KeyPlace;
import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;

/**
 * The keys of some slices, in the order of the record index. A task has whole file groups of it.
 */
public final class SortedKeys {
  /** The ordinals of a row: the number of its file group, its key, and the number of its slice. */
  private static final int GROUP = 0;

  private static final int KEY = 1;
  private static final int SLICE = 2;

  private static final long FEWEST_KEYS_PER_TASK = 100_000;

  private SortedKeys() {}

  /**
   * The rows that {@link #write} takes.
   *
   * @param skipped for each slice, how many of its first rows are left out
   * @param count how many keys that leaves
   */
  public static JavaRDD<InternalRow> of(
      SparkSession session,
      Target target,
      Snapshot snapshot,
      List<Slice> slices,
      long[] skipped,
      long count,
      IndexGroups groups) {
    String[] partitions = slices.stream().map(Slice::partition).toArray(String[]::new);
    Expression group =
        new Computed(
            Scala.seq(Arrays.<Expression>asList(target.slice(), target.recordKey())),
            DataTypes.IntegerType,
            row -> groups.numberFor(partitions[row.getInt(0)], row.getString(1)));
    Expression isWanted =
        new Computed(
            Scala.seq(Arrays.<Expression>asList(target.slice(), target.position())),
            DataTypes.BooleanType,
            row -> row.getLong(1) >= skipped[row.getInt(0)]);
    Dataset<Row> keys =
        QueryPlans.dataset(
            session,
            Plans.project(
                Arrays.asList(
                    Exprs.alias(group, "group"),
                    Exprs.alias(target.recordKey(), "key"),
                    Exprs.alias(target.slice(), "slice")),
                Plans.filter(
                    Arrays.stream(skipped).anyMatch(rows -> rows > 0) ? isWanted : Exprs.TRUE,
                    target.scan(snapshot, numbering(slices)))));
    int tasks = (int) Math.min(groups.count(), count / FEWEST_KEYS_PER_TASK);
    Dataset<Row> gathered =
        tasks <= 1 && slices.size() <= session.sparkContext().defaultParallelism()
            ? keys.coalesce(1)
            : keys.repartition(Math.max(1, tasks), keys.col("group"));
    return Execution.LINE.rows(
        session, QueryPlans.of(gathered.sortWithinPartitions("group", "key")));
  }

  /** Opens the file for the keys of a file group, which is given by its number. */
  public interface Opener {
    IndexWriter open(int group) throws IOException;
  }

  /** Writes one task's rows, a file for each of their groups. */
  public static List<HoodieWriteStat> write(
      Iterator<InternalRow> keys, List<Slice> slices, Opener opener) throws IOException {
    List<HoodieWriteStat> files = new ArrayList<>();
    KeyPlace[] places = new KeyPlace[slices.size()];
    InternalRow row = keys.hasNext() ? keys.next() : null;
    while (row != null) {
      int group = row.getInt(GROUP);
      try (IndexWriter file = opener.open(group)) {
        while (row != null && row.getInt(GROUP) == group) {
          int slice = row.getInt(SLICE);
          if (places[slice] == null) {
            places[slice] = new KeyPlace(slices.get(slice));
          }
          file.add(row.getString(KEY), places[slice]);
          row = keys.hasNext() ? keys.next() : null;
        }
        files.add(file.finish());
      }
    }
    return files;
  }

  /** Just these slices, each with its place in the list as its number. */
  public static ScanScope numbering(List<Slice> slices) {
    Map<Slice, Integer> numbers = new HashMap<>();
    slices.forEach(slice -> numbers.put(slice, numbers.size()));
    return ScanScope.of(slices, numbers::get);
  }
}
