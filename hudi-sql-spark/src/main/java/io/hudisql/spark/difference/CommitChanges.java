package io.hudisql.spark.difference;

import static io.hudisql.spark.difference.ChangedRows.IS_NEW;
import static io.hudisql.spark.difference.ChangedRows.KEY;
import static io.hudisql.spark.difference.ChangedRows.NUMBER;
import static io.hudisql.spark.difference.ChangedRows.SCOPE;
import static io.hudisql.spark.difference.ChangedRows.VALUES;
import static io.hudisql.spark.difference.ChangedRows.hasPartner;
import static org.apache.spark.sql.functions.col;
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
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The rows that each of some commits took from a table and gave it, in the form of Delta's change
 * feed.
 */
public final class CommitChanges {
  private static final String VERSION = "_commit_version";
  private static final String TIMESTAMP = "_commit_timestamp";
  private static final List<String> ADDED =
      Arrays.asList(RowDifference.CHANGE_TYPE, VERSION, TIMESTAMP);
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

  private final Target target;
  private final ChangedRows changed;
  private final List<Long> versions = new ArrayList<>();
  private final List<@Nullable Long> times = new ArrayList<>();
  private final List<Pairing> pairings = new ArrayList<>();

  public CommitChanges(SparkSession session, Target target) {
    this.target = target;
    this.changed = new ChangedRows(session, target);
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
    changed.add(
        versions.size(),
        before,
        after,
        CommitContents.touchedGroups(commit),
        Collections.singleton(version));
    versions.add(Long.valueOf(version));
    times.add(time.map(moment -> moment.toEpochMilli() * 1000).orElse(null));
    pairings.add(pairing);
  }

  /** The target's columns, and then the kind of change, its version and its time. */
  public LogicalPlan plan() {
    Dataset<Row> changes = changed.rows().withColumn(UPDATED, pairs(Pairing.ALL));
    if (changed.mayLose()
        && (pairings.contains(Pairing.IN_PLACE) || pairings.contains(Pairing.MOVING))) {
      changes = changes.repartition(col(NUMBER), col(KEY));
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

  private static Dataset<Row> paired(Dataset<Row> changes, Column allowed, Column... group) {
    return changes.withColumn(UPDATED, col(UPDATED).or(allowed.and(hasPartner(group))));
  }
}
