package io.hudisql.spark.compat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.QueryContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.TimeTravelSpec;
import org.apache.spark.sql.catalyst.analysis.TimeTravelSpec$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedProcedure;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumns;
import org.apache.spark.sql.catalyst.plans.logical.Call;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedTableSpec;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The calls that Spark 4.0 spells in its own way. Each Spark line has a class of this name. */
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

  /** Drops each cached query that holds a node which passes the test. */
  public static void uncache(SparkSession session, Predicate<LogicalPlan> test) {
    try {
      // Spark 4 has made this private. Its public forms need the cached plan or a catalog name.
      MethodUtils.invokeMethod(
          session.sharedState().cacheManager(),
          true,
          "uncacheByCondition",
          session,
          Scala.<LogicalPlan, Object>function(test::test),
          true,
          false);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot drop outdated queries from Spark's cache", e);
    }
  }

  public static boolean changesNullability(LogicalPlan alter) {
    return alter instanceof AlterColumns columns
        && Scala.stream(columns.specs()).anyMatch(spec -> spec.newNullability().isDefined());
  }

  /** Whether a procedure's name starts with a catalog whose procedures Spark itself calls. */
  public static boolean namesProcedureCatalog(SparkSession session, List<String> name) {
    return catalogIn(session, name).filter(ProcedureCatalog.class::isInstance).isPresent();
  }

  /** Whether this is Spark's own CALL, of a catalog that has no procedures. */
  public static boolean isCallWithoutCatalog(SparkSession session, LogicalPlan parsed) {
    return parsed instanceof Call call
        && call.procedure() instanceof UnresolvedProcedure name
        && !(catalogIn(session, Scala.list(name.nameParts()))
                .orElseGet(session.sessionState().catalogManager()::currentCatalog)
            instanceof ProcedureCatalog);
  }

  private static Optional<CatalogPlugin> catalogIn(SparkSession session, List<String> name) {
    CatalogManager catalogs = session.sessionState().catalogManager();
    return name.size() > 1 && catalogs.isCatalogRegistered(name.get(0))
        ? Optional.of(catalogs.catalog(name.get(0)))
        : Optional.empty();
  }

  /** A MERGE of the same two sides. */
  public static MergeIntoTable merge(
      MergeIntoTable sides,
      Expression condition,
      List<MergeAction> matched,
      List<MergeAction> notMatched,
      List<MergeAction> notMatchedBySource) {
    return new MergeIntoTable(
        sides.targetTable(),
        sides.sourceTable(),
        condition,
        Scala.seq(matched),
        Scala.seq(notMatched),
        Scala.seq(notMatchedBySource),
        sides.withSchemaEvolution());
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

  static LogicalPlan empty(List<? extends Attribute> columns) {
    return new LocalRelation(Scala.seq(columns), Scala.emptySeq(), false, Scala.none());
  }

  static LogicalPlan ofRows(
      SparkSession session,
      List<? extends Attribute> output,
      RDD<InternalRow> rows,
      Statistics size) {
    return new LogicalRDD(
        Scala.seq(output),
        rows,
        new UnknownPartitioning(0),
        Scala.emptySeq(),
        false,
        Scala.none(),
        classic(session),
        Scala.option(size),
        Scala.none());
  }

  static LogicalPlan sortedInEachTask(List<SortOrder> order, LogicalPlan child) {
    return new Sort(Scala.seq(order), false, child, Scala.none());
  }

  static LogicalPlan withQueries(UnresolvedWith with, List<Tuple2<String, SubqueryAlias>> queries) {
    return new UnresolvedWith(with.child(), Scala.seq(queries), with.allowRecursion());
  }

  static LogicalPlan asCreate(ReplaceTable replace, TableSpecBase spec) {
    return new org.apache.spark.sql.catalyst.plans.logical.CreateTable(
        replace.name(), replace.columns(), replace.partitioning(), spec, false);
  }

  static TableSpecBase withProperties(UnresolvedTableSpec spec, Map<String, String> properties) {
    return withProperties(spec, properties, spec.provider());
  }

  static TableSpecBase withProperties(
      UnresolvedTableSpec spec, Map<String, String> properties, scala.Option<String> provider) {
    return new UnresolvedTableSpec(
        Scala.immutable(properties),
        provider,
        spec.optionExpression(),
        spec.location(),
        spec.comment(),
        spec.collation(),
        spec.serde(),
        spec.external());
  }

  static TimeTravelSpec asOf(Expression timestamp) {
    return TimeTravelSpec$.MODULE$
        .create(Scala.option(timestamp), Scala.none(), SQLConf.get().sessionLocalTimeZone())
        .get();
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
            Scala.none(),
            Scala.none(),
            Scala.none());
    return new ParseException(
        Scala.option(sql),
        place,
        place,
        "PARSE_SYNTAX_ERROR",
        Scala.immutable(parameters),
        new QueryContext[0]);
  }

  /** An entry with nothing set but these. */
  static CatalogTable entry(
      TableIdentifier name,
      CatalogTableType type,
      CatalogStorageFormat storage,
      StructType schema) {
    return new CatalogTable(
        name,
        type,
        storage,
        schema,
        Scala.none(),
        Scala.emptySeq(),
        Scala.none(),
        "",
        System.currentTimeMillis(),
        -1,
        org.apache.spark.package$.MODULE$.SPARK_VERSION(),
        Scala.immutable(Collections.emptyMap()),
        Scala.none(),
        Scala.none(),
        Scala.none(),
        Scala.none(),
        Scala.emptySeq(),
        false,
        true,
        Scala.immutable(Collections.emptyMap()),
        Scala.none());
  }

  public static CatalogTable withViewText(CatalogTable table, @Nullable String text) {
    return entry(
        table,
        table,
        table.provider(),
        Scala.list(table.partitionColumnNames()),
        table.bucketSpec(),
        Scala.map(table.properties()),
        table.comment(),
        Scala.option(text));
  }

  /** The entry with the name, type, storage and schema of {@code head}, and these other parts. */
  static CatalogTable entry(
      CatalogTable table,
      CatalogTable head,
      scala.Option<String> provider,
      List<String> partitionColumns,
      scala.Option<BucketSpec> buckets,
      Map<String, String> properties,
      scala.Option<String> comment) {
    return entry(
        table, head, provider, partitionColumns, buckets, properties, comment, table.viewText());
  }

  private static CatalogTable entry(
      CatalogTable table,
      CatalogTable head,
      scala.Option<String> provider,
      List<String> partitionColumns,
      scala.Option<BucketSpec> buckets,
      Map<String, String> properties,
      scala.Option<String> comment,
      scala.Option<String> viewText) {
    return new CatalogTable(
        head.identifier(),
        head.tableType(),
        head.storage(),
        head.schema(),
        provider,
        Scala.seq(partitionColumns),
        buckets,
        table.owner(),
        table.createTime(),
        table.lastAccessTime(),
        table.createVersion(),
        Scala.immutable(properties),
        table.stats(),
        viewText,
        comment,
        table.collation(),
        table.unsupportedFeatures(),
        table.tracksPartitionsInCatalog(),
        table.schemaPreservesCase(),
        table.ignoredProperties(),
        table.viewOriginalText());
  }
}
