package io.hudisql.spark.compat;

import java.util.List;
import java.util.Map;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.trees.Origin;

/** The calls that Spark 3.5 spells in its own way. Each Spark line has a class of this name. */
public final class SparkAdapter {
  // Constants, so that they can be read where this class cannot be linked.
  public static final String SPARK_LINE = "3.5";
  public static final String HUDI_BUNDLE = "org.apache.hudi:hudi-spark3.5-bundle_2.12:1.2.0";

  private SparkAdapter() {}

  /** The session as Spark's internals take it. */
  public static SparkSession classic(SparkSession session) {
    return session;
  }

  public static Column column(Expression expression) {
    return new Column(expression);
  }

  public static boolean changesNullability(LogicalPlan alter) {
    return alter instanceof AlterColumn && ((AlterColumn) alter).nullable().isDefined();
  }

  /** Whether a procedure's name starts with a catalog whose procedures Spark itself calls. */
  public static boolean namesProcedureCatalog(SparkSession session, List<String> name) {
    return false;
  }

  /** Whether this is Spark's own CALL, of a catalog that has no procedures. */
  public static boolean isCallWithoutCatalog(SparkSession session, LogicalPlan parsed) {
    return false;
  }

  static Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return Dataset.ofRows(session, plan);
  }

  static LogicalPlan asCreate(ReplaceTable replace, TableSpecBase spec) {
    return new org.apache.spark.sql.catalyst.plans.logical.CreateTable(
        replace.name(), replace.tableSchema(), replace.partitioning(), spec, false);
  }

  static ParseException syntaxError(
      String sql, int line, int position, String problem, Map<String, String> parameters) {
    Origin place =
        new Origin(
            Scala.<Object>option(line),
            Scala.<Object>option(position),
            Scala.none(),
            Scala.none(),
            Scala.none(),
            Scala.none(),
            Scala.none());
    return new ParseException(
        Scala.option(sql),
        "[PARSE_SYNTAX_ERROR] Syntax error: " + problem + ".",
        place,
        place,
        Scala.option("PARSE_SYNTAX_ERROR"),
        Scala.immutable(parameters),
        new QueryContext[0]);
  }

  public static ParserInterface completed(DelegatingParser parser) {
    return parser;
  }

  /** Each line's release of Hudi has its own name for this. */
  public static <T> HoodieFileGroupReader.Builder<T> fileGroupReader() {
    return HoodieFileGroupReader.newBuilder();
  }
}
