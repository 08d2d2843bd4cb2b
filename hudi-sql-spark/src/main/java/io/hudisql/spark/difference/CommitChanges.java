package io.hudisql.spark.difference;

import static io.hudisql.spark.difference.VersionedRows.ADDRESS;
import static io.hudisql.spark.difference.VersionedRows.KEY;
import static io.hudisql.spark.difference.VersionedRows.NUMBER;
import static io.hudisql.spark.difference.VersionedRows.SCOPE;
import static io.hudisql.spark.difference.VersionedRows.VALUES;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.when;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.SparkAdapter;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.CommitContents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The rows that each of some commits took from a table and gave it, in the form of Delta's change
 * feed. A commit's file groups are read as they were before it and after it; a row that it left
 * alone has one address in both.
 */
public final class CommitChanges {
  private static final String VERSION = "_commit_version";
  private static final String TIMESTAMP = "_commit_timestamp";
  private static final List<String> ADDED =
      Arrays.asList(RowDifference.CHANGE_TYPE, VERSION, TIMESTAMP);
  private static final String IS_NEW = "is_new";
  private static final String UPDATED = "updated";

  /** Which of the rows that a commit took and gave are the two images of an update. */
  public enum Pairing {
    /** It only inserted and deleted, as an overwrite does. */
    NONE,
    /** It only updated, which may have changed keys. */
    ALL,
    /** Those with one key in one scope. */
    IN_PLACE,
    /** Those too that have one key in two partitions. */
    MOVING
  }

  private final SparkSession session;
  private final Target target;
  private final VersionedRows earlier;
  private final VersionedRows later;
  private final List<Long> versions = new ArrayList<>();
  private final List<@Nullable Long> times = new ArrayList<>();
  private final List<Pairing> pairings = new ArrayList<>();

  public CommitChanges(SparkSession session, Target target) {
    this.session = session;
    this.target = target;
    this.earlier = new VersionedRows(target);
    this.later = new VersionedRows(target);
    for (String name : ADDED) {
      if (FieldPath.indexOf(target.schema().columns(), name) >= 0) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "read changes",
            target.table().name(),
            "they need the name of its column " + name + ". Rename that");
      }
    }
  }

  /** Adds a commit, with the table before it, if there was one, and after it. */
  public void add(
      String version,
      Optional<Instant> time,
      HoodieCommitMetadata commit,
      Pairing pairing,
      Optional<Snapshot> before,
      Snapshot after) {
    int number = versions.size();
    Set<HoodieFileGroupId> groups = CommitContents.touchedGroups(commit);
    before.ifPresent(then -> earlier.add(number, then, groups));
    later.add(number, after, groups);
    versions.add(Long.valueOf(version));
    times.add(time.map(moment -> moment.toEpochMilli() * 1000).orElse(null));
    pairings.add(pairing);
  }

  /** The target's columns, and then the kind of change, its version and its time. */
  public LogicalPlan plan() {
    Dataset<Row> taken = QueryPlans.dataset(session, earlier.plan());
    Dataset<Row> given = QueryPlans.dataset(session, later.plan());
    Dataset<Row> changes =
        onlyIn(taken, given, false)
            .union(onlyIn(given, taken, true))
            .withColumn(UPDATED, pairs(Pairing.ALL));
    if (pairings.contains(Pairing.IN_PLACE) || pairings.contains(Pairing.MOVING)) {
      changes =
          paired(
              changes, pairs(Pairing.IN_PLACE, Pairing.MOVING), col(NUMBER), col(KEY), col(SCOPE));
      changes = paired(changes, pairs(Pairing.MOVING), col(NUMBER), col(KEY), col(UPDATED));
    }
    Column isNew = col(IS_NEW);
    List<String> names = new ArrayList<>(Arrays.asList(target.schema().columns().fieldNames()));
    names.addAll(ADDED);
    return QueryPlans.of(
        changes
            .select(
                col(VALUES + ".*"),
                when(col(UPDATED), when(isNew, "update_postimage").otherwise("update_preimage"))
                    .otherwise(when(isNew, "insert").otherwise("delete")),
                ofItsCommit(versions.toArray(), DataTypes.LongType),
                ofItsCommit(times.toArray(), DataTypes.TimestampType))
            .toDF(names.toArray(new String[0])));
  }

  private Column pairs(Pairing... ways) {
    return ofItsCommit(
        pairings.stream().map(Arrays.asList(ways)::contains).toArray(), DataTypes.BooleanType);
  }

  private static Column ofItsCommit(@Nullable Object[] values, DataType type) {
    return SparkAdapter.LINE
        .column(Exprs.literal(new GenericArrayData(values), DataTypes.createArrayType(type)))
        .apply(col(NUMBER));
  }

  private static Dataset<Row> onlyIn(Dataset<Row> rows, Dataset<Row> others, boolean isNew) {
    return rows.join(others.select(NUMBER, ADDRESS), new String[] {NUMBER, ADDRESS}, "left_anti")
        .withColumn(IS_NEW, lit(isNew));
  }

  /** In each group, marks as many taken rows as there are given ones, and the other way round. */
  private static Dataset<Row> paired(Dataset<Row> changes, Column allowed, Column... group) {
    WindowSpec rows = Window.partitionBy(group);
    Column taken = count(when(not(col(IS_NEW)), 1)).over(rows);
    Column given = count(when(col(IS_NEW), 1)).over(rows);
    Column place = row_number().over(rows.orderBy(IS_NEW, ADDRESS));
    Column hasPartner =
        when(col(IS_NEW), place.minus(taken).leq(taken)).otherwise(place.leq(given));
    return changes.withColumn(UPDATED, col(UPDATED).or(allowed.and(hasPartner)));
  }
}
