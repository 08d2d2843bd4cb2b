package io.hudisql.spark.upkeep;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.error.HudiSqlException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Looks through a table's rows for what other writers may have left. */
final class KeyAudit {
  private final SparkSession session;
  private final Target target;
  private final Snapshot snapshot;

  KeyAudit(SparkSession session, Target target, Snapshot snapshot) {
    this.session = session;
    this.target = target;
    this.snapshot = snapshot;
  }

  /**
   * @param scope what the rows have in common among which a key may occur once
   */
  Optional<String> repeatedKeys(Expression scope) {
    Expression key =
        Exprs.struct(
            target.schema().keys().stream()
                .map(field -> field.of(target.columns()))
                .collect(Collectors.toList()));
    Dataset<Row> repeated =
        select(Exprs.TRUE, key, scope).groupBy("example", "scope").count().where("count > 1");
    return describe(repeated, "key(s) occur more than once");
  }

  Optional<String> strayRows() {
    return describe(
        select(
            StrayRows.among(target, StrayRows.suspects(snapshot, partition -> true)),
            target.recordKey(),
            Exprs.TRUE),
        "row(s) are in another partition than their columns give, from which OPTIMIZE moves them");
  }

  Optional<String> nullOrderingValues() {
    List<Expression> missing =
        target.schema().orderingFields().stream()
            .<Expression>map(field -> Exprs.isNull(field.of(target.columns())))
            .collect(Collectors.toList());
    return describe(
        select(Exprs.or(missing), target.recordKey(), Exprs.TRUE),
        "row(s) have a NULL ordering value");
  }

  /** Rows whose stored record key is not the one that a new row with their values would get. */
  Optional<String> foreignSpellings() {
    if (!snapshot.definition().hasMetaFields()) {
      return Optional.empty();
    }
    KeyEncoder encoder =
        new KeyEncoder(
            target.schema(),
            () ->
                select(Exprs.TRUE, target.recordKey(), Exprs.TRUE).takeAsList(1).stream()
                    .map(row -> row.getString(0))
                    .findAny());
    List<Expression> keyColumns =
        target.columns().stream()
            .map(column -> isInKey(column) ? column : Exprs.literal(null, column.dataType()))
            .collect(Collectors.toList());
    Expression expected =
        new Computed(Scala.seq(keyColumns), DataTypes.StringType, row -> keyOf(encoder, row));
    return describe(
        select(Exprs.not(Exprs.same(expected, target.recordKey())), target.recordKey(), Exprs.TRUE),
        "row(s) have a record key that is spelled otherwise than their key columns give now");
  }

  private boolean isInKey(Attribute column) {
    return Stream.concat(
            target.schema().keys().stream(), target.schema().partitionFields().stream())
        .anyMatch(field -> field.columnName().equals(column.name()));
  }

  private static @Nullable UTF8String keyOf(KeyEncoder encoder, InternalRow row) {
    try {
      return UTF8String.fromBytes(encoder.keyOf(row, 0));
    } catch (HudiSqlException nullKey) {
      return null;
    }
  }

  private Dataset<Row> select(Expression condition, Expression example, Expression scope) {
    JobPhases.enter(session.sparkContext(), "checking keys");
    return QueryPlans.dataset(
        session,
        Plans.project(
            Arrays.asList(Exprs.alias(example, "example"), Exprs.alias(scope, "scope")),
            Plans.filter(condition, target.scan(snapshot, ScanScope.unrecorded()))));
  }

  private static Optional<String> describe(Dataset<Row> offenders, String what) {
    Row found = offenders.selectExpr("count(*)", "min(example)").first();
    Object example = found.get(1) instanceof Row ? found.getStruct(1).mkString(", ") : found.get(1);
    return found.getLong(0) == 0
        ? Optional.empty()
        : Optional.of(found.getLong(0) + " " + what + ", such as key " + example);
  }
}
