package io.hudisql.spark.ingest;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.compat.Sources;
import io.hudisql.spark.compat.SparkAdapter;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCOptions;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A database's table, asked for ranges of its rising column. A range leaves out its lower end. */
final class JdbcTable {
  private final SparkSession session;
  private final Dataset<Row> rows;

  /** The same by Spark's newer source, which has the database count, sort and limit. */
  private final Dataset<Row> computing;

  private final StructField rising;
  private final Column column;
  private final Column indexOrder;

  JdbcTable(SparkSession session, Map<String, String> forSpark, String wanted, SourceOptions user) {
    this.session = session;
    rows = session.read().format("jdbc").options(forSpark).load();
    int index = FieldPath.indexOf(rows.schema(), wanted);
    if (index < 0) {
      throw user.invalid(
          "there is no column " + wanted + " among " + Arrays.toString(rows.columns()));
    }
    rising = rows.schema().fields()[index];
    if (!(isTime()
        || rising.dataType() instanceof IntegralType
        || rising.dataType() instanceof DecimalType)) {
      throw user.invalid(
          "the rising column must be a whole number, a decimal, a date or a timestamp");
    }
    column = columnNamed(rising.name());
    JDBCOptions options = Sources.jdbcOptions(forSpark);
    computing =
        QueryPlans.dataset(
            session,
            QueryPlans.relation(
                Sources.jdbcTable(ReadNew.NAME, rows.schema(), options),
                Exprs.attributes(rows.schema())));
    // An index serves a sort only if that puts NULL where the database does.
    indexOrder =
        options.url().matches("(?is)jdbc:(postgresql|redshift|oracle|db2).*")
            ? column.asc_nulls_last()
            : column.asc_nulls_first();
  }

  StructType schema() {
    return rows.schema();
  }

  String risingName() {
    return rising.name();
  }

  Column rising() {
    return column;
  }

  /** As {@link HighMark#plainText} spells it. */
  Column risingAsText() {
    return SparkAdapter.LINE.column(
        Exprs.cast(UnresolvedAttribute.quoted(rising.name()), DataTypes.StringType, "UTC", true));
  }

  Column wholeRow() {
    return functions.struct(
        Arrays.stream(rows.columns()).map(JdbcTable::columnNamed).toArray(Column[]::new));
  }

  boolean isTime() {
    return rising.dataType() instanceof DatetimeType;
  }

  HighMark mark(String text) {
    return new HighMark(session, column, rising, text);
  }

  HighMark markOfPlain(String text) {
    return mark(HighMark.withZone(text, rising.dataType()));
  }

  /** The rows of a range, and those with NULL. */
  Dataset<Row> rows(Optional<HighMark> from, Optional<HighMark> to) {
    return rows.where(roughly(from, to).or(column.isNull()))
        .where(exactly(from, to).or(column.isNull()));
  }

  long count(Optional<HighMark> from, HighMark to) {
    if (from.isPresent() && from.get().compareTo(to) >= 0) {
      return 0;
    }
    Column inside = to.surelyUpTo().and(from.map(HighMark::surelyAbove).orElse(lit(true)));
    long count = computing.where(inside).count();
    if (!to.isExact() || !from.map(HighMark::isExact).orElse(true)) {
      count +=
          rows.where(roughly(from, Optional.of(to)).and(not(inside)))
              .where(exactly(from, Optional.of(to)))
              .count();
    }
    return count;
  }

  /** The value that so many rows above the mark reach; the mark if there are none. */
  Optional<HighMark> reachedBy(int count, Optional<HighMark> mark) {
    Column above = mark.map(HighMark::isAbove).orElse(lit(true));
    Column asked =
        mark.map(at -> at.isExact() ? at.surelyAbove() : at.roughlyFrom())
            .orElse(column.isNotNull());
    // Those near an inexact mark may have been read already, and would use up the limit.
    long near =
        mark.filter(at -> !at.isExact())
            .map(at -> computing.where(asked.and(at.roughlyUpTo())).count())
            .orElse(0L);
    Optional<HighMark> reached =
        computing
            .where(asked)
            .select(column)
            .orderBy(indexOrder)
            .limit((int) Math.min(Integer.MAX_VALUE - 1, count + near))
            .where(above)
            .orderBy(column)
            .limit(count)
            .agg(functions.max(column).as(rising.name()))
            .where(column.isNotNull())
            .select(risingAsText())
            .collectAsList()
            .stream()
            .findAny()
            .map(row -> markOfPlain(row.getString(0)));
    return reached.isPresent() ? reached : mark;
  }

  private static Column roughly(Optional<HighMark> from, Optional<HighMark> to) {
    return from.map(HighMark::roughlyFrom)
        .orElse(lit(true))
        .and(to.map(HighMark::roughlyUpTo).orElse(lit(true)));
  }

  private static Column exactly(Optional<HighMark> from, Optional<HighMark> to) {
    return from.map(HighMark::isAbove)
        .orElse(lit(true))
        .and(to.map(at -> not(at.isAbove())).orElse(lit(true)));
  }

  private static Column columnNamed(String name) {
    return functions.col(FieldPath.backticked(name));
  }
}
