package io.hudisql.spark.compat;

import java.util.List;
import java.util.Map;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedProcedure;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumns;
import org.apache.spark.sql.catalyst.plans.logical.Call;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;

/** The calls that Spark 4 spells in its own way. Each Spark line has a class of this name. */
public final class SparkAdapter {
  // Constants, so that they can be read where this class cannot be linked.
  public static final String SPARK_LINE = "4.0";
  public static final String HUDI_BUNDLE = "org.apache.hudi:hudi-spark4.0-bundle_2.13:1.2.1";

  private SparkAdapter() {}

  /** The session as Spark's internals take it. */
  public static org.apache.spark.sql.classic.SparkSession classic(SparkSession session) {
    return (org.apache.spark.sql.classic.SparkSession) session;
  }

  public static Column column(Expression expression) {
    return ExpressionUtils.column(expression);
  }

  public static boolean changesNullability(LogicalPlan alter) {
    return alter instanceof AlterColumns columns
        && Scala.stream(columns.specs()).anyMatch(spec -> spec.newNullability().isDefined());
  }

  /** Whether a procedure's name starts with a catalog whose procedures Spark itself calls. */
  public static boolean namesProcedureCatalog(SparkSession session, List<String> name) {
    return Catalogs.namedBy(session, name).filter(ProcedureCatalog.class::isInstance).isPresent();
  }

  /** Whether this is Spark's own CALL, of a catalog that has no procedures. */
  public static boolean isCallWithoutCatalog(SparkSession session, LogicalPlan parsed) {
    return parsed instanceof Call call
        && call.procedure() instanceof UnresolvedProcedure name
        && !(Catalogs.namedBy(session, Scala.list(name.nameParts()))
                .orElseGet(() -> Catalogs.current(session))
            instanceof ProcedureCatalog);
  }

  public static MergeIntoTable retargeted(
      MergeIntoTable merge, LogicalPlan target, boolean withSchemaEvolution) {
    return new MergeIntoTable(
        target,
        merge.sourceTable(),
        merge.mergeCondition(),
        merge.matchedActions(),
        merge.notMatchedActions(),
        merge.notMatchedBySourceActions(),
        withSchemaEvolution);
  }

  static Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(classic(session), plan);
  }

  static LogicalPlan asCreate(ReplaceTable replace, TableSpecBase spec) {
    return new org.apache.spark.sql.catalyst.plans.logical.CreateTable(
        replace.name(), replace.columns(), replace.partitioning(), spec, false);
  }

  static ParseException syntaxError(
      String sql, int line, int position, String problem, Map<String, String> parameters) {
    Origin place = SparkCall.ORIGIN.call(Scala.option(line), Scala.option(position));
    return SparkCall.SYNTAX_ERROR.call(
        Scala.option(sql), place, place, "PARSE_SYNTAX_ERROR", Scala.immutable(parameters));
  }

  public static ParserInterface completed(DelegatingParser parser) {
    return ParserBridge.around(parser);
  }

  /** Each line's release of Hudi has its own name for this. */
  public static <T> HoodieFileGroupReader.HoodieFileGroupReaderBuilder<T> fileGroupReader() {
    return HoodieFileGroupReader.builder();
  }
}
