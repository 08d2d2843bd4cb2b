package io.hudisql.spark.analysis;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.bundle.BundleSource;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.history.HudiQuery;
import io.hudisql.spark.history.HudisColumns;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * What {@code format("hudi").load(path)} gives Spark. It is never scanned: {@link ReadAnalysis}
 * puts its plan in its place.
 */
public final class PathRead extends BaseRelation {
  private final SQLContext context;
  private final Map<String, String> options;
  private final @Nullable StructType wanted;
  private @Nullable LogicalPlan plan;

  /**
   * @param wanted the columns that the reader or a catalog's entry has declared, if any
   */
  public PathRead(SQLContext context, Map<String, String> options, @Nullable StructType wanted) {
    this.context = context;
    this.options = options;
    this.wanted = wanted;
    requireExtension(context.sparkSession(), options);
  }

  public static void requireExtension(SparkSession session, Map<String, String> options) {
    if (!HoodieAnalysis.isIn(session)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "use the format hudi",
          pathIn(options),
          "start Spark with spark.sql.extensions=io.hudisql.HudiSqlExtension");
    }
  }

  public static String pathIn(Map<String, String> options) {
    return Optional.ofNullable(new CaseInsensitiveStringMap(options).get("path"))
        .filter(path -> !path.isEmpty())
        .orElseThrow(
            () ->
                ErrorClass.HUDI_INVALID_ARGUMENT.with(
                    "format(\"hudi\")", "it takes the path of one table"));
  }

  @Override
  public SQLContext sqlContext() {
    return context;
  }

  @Override
  public StructType schema() {
    return wanted == null ? plan().schema() : wanted;
  }

  LogicalPlan plan() {
    if (plan == null) {
      LogicalPlan all = SparkErrors.whileAnalysing(this::read);
      plan =
          wanted == null
              ? all
              : HudisColumns.under(context.sparkSession(), Exprs.attributes(wanted), all);
    }
    return plan;
  }

  private LogicalPlan read() throws IOException {
    SparkSession session = context.sparkSession();
    Map<String, String> rest = new HashMap<>(options);
    rest.keySet().removeIf("path"::equalsIgnoreCase);
    TablePath path = TablePath.find(session, pathIn(options));
    return ReadFallback.oursOr(
        path.table(),
        rest,
        () -> path.restrict(ours(session, path.table(), rest)),
        () -> BundleSource.read(session, pathIn(options), rest));
  }

  /** As in Hudi, it stays at the version that it found: a job may use it after its own write. */
  private static LogicalPlan ours(
      SparkSession session, HudiTable table, Map<String, String> options) {
    DataSourceV2Relation relation =
        QueryPlans.withTable(
            (DataSourceV2Relation) Relations.of(table),
            table,
            new CaseInsensitiveStringMap(options));
    LogicalPlan read = new ReadOptions(session, relation, table).plan().orElse(relation);
    HudiQuery query = HudiQuery.inSession(session, options);
    return HudiTable.of(read)
        .map(found -> found.isPinned() ? HudisColumns.from(read) : query.plan(found))
        .orElse(read);
  }
}
