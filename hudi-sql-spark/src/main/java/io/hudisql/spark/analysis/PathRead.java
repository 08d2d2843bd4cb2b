package io.hudisql.spark.analysis;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.compat.SparkErrors;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.UseHudisReader;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.session.Sessions;
import io.hudisql.spark.statement.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructField;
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
    if (Scala.stream(context.sparkSession().sessionState().analyzer().extendedResolutionRules())
        .noneMatch(HoodieAnalysis.class::isInstance)) {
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
      plan = wanted == null ? all : only(wanted, all);
    }
    return plan;
  }

  private LogicalPlan read() throws IOException {
    SparkSession session = context.sparkSession();
    String path = pathIn(options);
    Map<String, String> rest = new HashMap<>(options);
    rest.keySet().removeIf("path"::equalsIgnoreCase);
    Snapshot latest =
        Sessions.handle(session, path, new Path(path), Collections.emptyMap()).latest();
    if (UseHudisReader.isAskedFor(rest) || !TableFeatures.isReadable(latest.definition())) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "run this read", path, "it needs Hudi's Spark bundle, and none is on the classpath");
    }
    Dataset<Row> rows =
        session
            .read()
            .options(rest)
            .table("hudi." + QuotingUtils.quoteIdentifier(latest.definition().location()));
    LogicalPlan read = Plans.of(rows);
    LogicalPlan relation = read instanceof SubqueryAlias ? ((SubqueryAlias) read).child() : read;
    return HudiTable.of(relation).isPresent() ? inHudisColumns(new Target(relation)) : relation;
  }

  /** Hudi's reader gives the meta columns first, and the partition columns last. */
  private static LogicalPlan inHudisColumns(Target table) {
    TableDefinition definition = table.schema().definition();
    List<String> names =
        new ArrayList<>(Arrays.asList(table.schema().inStoredOrder().fieldNames()));
    definition.partitionFields().stream().filter(names::remove).forEach(names::add);
    if (definition.hasMetaFields()) {
      names.addAll(0, HoodieRecord.HOODIE_META_COLUMNS);
    }
    return Plans.project(
        names.stream().map(table::named).collect(Collectors.toList()),
        ((DataSourceV2Relation) table.relation()).withMetadataColumns());
  }

  /** As with Spark's own files, a declared column that the table lacks is NULL. */
  private LogicalPlan only(StructType columns, LogicalPlan all) {
    String zone = Sessions.conf(context.sparkSession()).sessionLocalTimeZone();
    List<NamedExpression> values = new ArrayList<>();
    for (StructField column : columns.fields()) {
      int index = FieldPath.indexOf(all.schema(), column.name());
      Expression value =
          index < 0
              ? Exprs.literal(null, column.dataType())
              : Exprs.cast(Plans.output(all).get(index), column.dataType(), zone, true);
      values.add(Exprs.alias(value, column.name()));
    }
    return Plans.project(values, all);
  }
}
