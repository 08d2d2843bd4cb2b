package io.hudisql.spark.difference;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.when;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.statement.Target;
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
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The rows that each of some commits took from a table and gave it, in the form of Delta's change
 * feed. A commit's file groups are read as they were before it and after it; a row that it left
 * alone has one address in both. All commits share one query, whatever their number.
 */
public final class CommitChanges {
  private static final String VERSION = "_commit_version";
  private static final String TIMESTAMP = "_commit_timestamp";
  private static final List<String> ADDED =
      Arrays.asList(RowDifference.CHANGE_TYPE, VERSION, TIMESTAMP);
  private static final String KEY = "key";
  private static final String SCOPE = "scope";
  private static final String PAIRING = "pairing";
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
  private final List<LogicalPlan> earlier = new ArrayList<>();
  private final List<LogicalPlan> later = new ArrayList<>();
  private boolean pairsByKey;

  public CommitChanges(SparkSession session, Target target) {
    this.session = session;
    this.target = target;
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
    RowDifference groups = new RowDifference(session, target, Commits.touchedGroups(commit));
    Long micros = time.map(moment -> moment.toEpochMilli() * 1000).orElse(null);
    before
        .filter(groups::hasFilesIn)
        .ifPresent(then -> earlier.add(labelled(groups.planOf(then), version, micros, pairing)));
    if (groups.hasFilesIn(after)) {
      later.add(labelled(groups.planOf(after), version, micros, pairing));
    }
    pairsByKey |= pairing == Pairing.IN_PLACE || pairing == Pairing.MOVING;
  }

  private static LogicalPlan labelled(
      LogicalPlan rows, String version, @Nullable Long micros, Pairing pairing) {
    Attribute identity = Plans.output(rows).get(0);
    List<NamedExpression> columns = new ArrayList<>(Plans.output(rows).subList(1, 3));
    columns.add(Exprs.alias(Exprs.field(identity, 0), KEY));
    columns.add(Exprs.alias(Exprs.field(identity, 1), SCOPE));
    columns.add(Exprs.alias(Exprs.literal(Long.parseLong(version)), VERSION));
    columns.add(Exprs.alias(Exprs.literal(micros, DataTypes.TimestampType), TIMESTAMP));
    columns.add(Exprs.alias(Exprs.text(pairing.name()), PAIRING));
    return Plans.project(columns, rows);
  }

  /** The target's columns, and then the kind of change, its version and its time. */
  public LogicalPlan plan() {
    Dataset<Row> taken = union(earlier);
    Dataset<Row> given = union(later);
    Dataset<Row> changes =
        onlyIn(taken, given, false)
            .union(onlyIn(given, taken, true))
            .withColumn(UPDATED, col(PAIRING).equalTo(Pairing.ALL.name()));
    if (pairsByKey) {
      Column moving = col(PAIRING).equalTo(Pairing.MOVING.name());
      Column inPlace = moving.or(col(PAIRING).equalTo(Pairing.IN_PLACE.name()));
      changes = paired(changes, inPlace, col(VERSION), col(KEY), col(SCOPE));
      changes = paired(changes, moving, col(VERSION), col(KEY), col(UPDATED));
    }
    Column isNew = col(IS_NEW);
    List<String> names = new ArrayList<>(Arrays.asList(target.schema().columns().fieldNames()));
    names.addAll(ADDED);
    return Plans.of(
        changes
            .select(
                col(RowDifference.VALUES + ".*"),
                when(col(UPDATED), when(isNew, "update_postimage").otherwise("update_preimage"))
                    .otherwise(when(isNew, "insert").otherwise("delete"))
                    .as(RowDifference.CHANGE_TYPE),
                col(VERSION),
                col(TIMESTAMP))
            .toDF(names.toArray(new String[0])));
  }

  private Dataset<Row> union(List<LogicalPlan> parts) {
    if (parts.isEmpty()) {
      LogicalPlan shape =
          new RowDifference(session, target, Collections.emptySet())
              .planOf(target.table().snapshot());
      return Plans.dataset(
          session, Plans.empty(Plans.output(labelled(shape, "0", null, Pairing.NONE))));
    }
    return Plans.dataset(session, parts.size() == 1 ? parts.get(0) : Plans.union(parts));
  }

  private static Dataset<Row> onlyIn(Dataset<Row> rows, Dataset<Row> others, boolean isNew) {
    return rows.join(
            others.select(VERSION, RowDifference.ADDRESS),
            new String[] {VERSION, RowDifference.ADDRESS},
            "left_anti")
        .withColumn(IS_NEW, lit(isNew));
  }

  /** In each group, marks as many taken rows as there are given ones, and the other way round. */
  private static Dataset<Row> paired(Dataset<Row> changes, Column allowed, Column... group) {
    WindowSpec rows = Window.partitionBy(group);
    Column taken = count(when(not(col(IS_NEW)), 1)).over(rows);
    Column given = count(when(col(IS_NEW), 1)).over(rows);
    Column place = row_number().over(rows.orderBy(IS_NEW, RowDifference.ADDRESS));
    Column hasPartner =
        when(col(IS_NEW), place.minus(taken).leq(taken)).otherwise(place.leq(given));
    return changes.withColumn(UPDATED, col(UPDATED).or(allowed.and(hasPartner)));
  }
}
