package io.hudisql.planner.compat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Spark's constructors and methods whose parameters differ between its releases. Each is called as
 * Scala source would call it: by the names of the arguments, with Spark's defaults for the rest.
 *
 * <p>{@code name?} is given only where the release has it, and {@code a|b} has either name.
 */
public enum SparkCall {
  ALIGN_INSERT("catalyst.analysis.AssignmentUtils$#alignInsertAssignments", "attrs assignments"),
  ALIGN_UPDATE(
      "catalyst.analysis.AssignmentUtils$#alignUpdateAssignments",
      "attrs assignments fromStar? coerceNestedTypes?"),
  ALIGN_QUERY(
      "catalyst.analysis.TableOutputResolver$#resolveOutputColumns",
      "tableName expected query byName conf supportColDefaultValue? defaultValueFillMode?"),
  RESOLVE(
      "catalyst.analysis.Analyzer#resolveExpressionByPlanChildren",
      "e q allowOuter|includeLastResort"),
  RESOLVE_ASSIGNED("catalyst.analysis.Analyzer#resolveExprInAssignment", "expr hostPlan"),
  TIME_TRAVEL(
      "catalyst.analysis.TimeTravelSpec$#create", "timestamp version conf? sessionLocalTimeZone?"),

  CATALOG("connector.catalog.CatalogManager#catalog", "name"),
  CURRENT_CATALOG("connector.catalog.CatalogManager#currentCatalog", ""),
  IS_CATALOG("connector.catalog.CatalogManager#isCatalogRegistered", "name"),
  ENTRY("catalyst.catalog.CatalogTable", "identifier tableType storage schema"),
  COPY_ENTRY(
      "catalyst.catalog.CatalogTable#copy",
      "identifier tableType storage schema provider partitionColumnNames bucketSpec properties comment"),
  COPY_VIEW_TEXT("catalyst.catalog.CatalogTable#copy", "viewText"),
  STORAGE(
      "catalyst.catalog.CatalogStorageFormat",
      "locationUri inputFormat outputFormat serde compressed properties"),
  COPY_STORAGE("catalyst.catalog.CatalogStorageFormat#copy", "properties"),

  INSERT(
      "catalyst.plans.logical.InsertIntoStatement",
      "table partitionSpec userSpecifiedCols query overwrite ifPartitionNotExists"),
  COPY_INSERT("catalyst.plans.logical.InsertIntoStatement#copy", "table"),
  COPY_MERGE(
      "catalyst.plans.logical.MergeIntoTable#copy",
      "mergeCondition matchedActions notMatchedActions notMatchedBySourceActions"),
  COPY_SPEC("catalyst.plans.logical.UnresolvedTableSpec#copy", "properties provider"),
  COPY_WITH("catalyst.plans.logical.UnresolvedWith#copy", "cteRelations"),
  UPDATE_ACTION("catalyst.plans.logical.UpdateAction", "condition assignments"),
  LOCAL_ROWS("catalyst.plans.logical.LocalRelation", "output"),
  GIVEN_ROWS("catalyst.plans.logical.LocalRelation", "output data"),
  AGGREGATE("catalyst.plans.logical.Aggregate", "groupingExpressions aggregateExpressions child"),
  WINDOW("catalyst.plans.logical.Window", "windowExpressions partitionSpec orderSpec child"),
  COPY_AGGREGATE(
      "catalyst.plans.logical.Aggregate#copy", "groupingExpressions aggregateExpressions child"),
  SORT("catalyst.plans.logical.Sort", "order global child"),
  ORIGIN("catalyst.trees.Origin", "line startPosition"),
  SYNTAX_ERROR(
      "catalyst.parser.ParseException", "command start stop? errorClass messageParameters"),
  COMPUTED_ROWS("execution.LogicalRDD", "output rdd session originStats"),
  RELATION(
      "execution.datasources.v2.DataSourceV2Relation", "table output catalog identifier options"),
  COPY_RELATION("execution.datasources.v2.DataSourceV2Relation#copy", "table options"),
  NEW_RELATION(
      "execution.datasources.v2.DataSourceV2Relation$#create", "table catalog identifier options"),

  COLUMN_STATISTICS(
      "execution.command.CommandUtils$#computeColumnStats", "sparkSession relation columns"),
  USE_CACHE("execution.CacheManager#useCachedData", "plan"),
  UNCACHE_NAME("execution.CacheManager#uncacheTableOrView", "spark name cascade"),
  UNCACHE_MATCHES(
      "execution.CacheManager#uncacheQuery|uncacheByCondition",
      "spark isMatchedPlan cascade blocking"),

  JDBC_TABLE("execution.datasources.v2.jdbc.JDBCTable", "ident schema jdbcOptions"),
  PARQUET_FILTERS(
      "execution.datasources.parquet.ParquetFilters",
      "schema pushDownDate pushDownTimestamp pushDownDecimal pushDownStringPredicate pushDownInFilterThreshold caseSensitive datetimeRebaseSpec"),
  OPEN_PARQUET(
      "execution.datasources.parquet.VectorizedParquetRecordReader#initialize",
      "inputSplit taskAttemptContext fileFooter inputFile? inputStream?"),
  SORTER(
      "org.apache.spark.util.collection.unsafe.sort.UnsafeExternalSorter#create",
      "taskMemoryManager blockManager serializerManager taskContext recordComparatorSupplier prefixComparator initialSize pageSizeBytes numElementsForSpillThreshold sizeInBytesForSpillThreshold? spillMergeFactor? canUseRadixSort");

  private final String member;
  private final String arguments;

  @SuppressWarnings("ImmutableEnumChecker")
  private volatile @Nullable NamedCall bound;

  SparkCall(String member, String arguments) {
    this.member = member.startsWith("org.") ? member : "org.apache.spark.sql." + member;
    this.arguments = arguments;
  }

  /** Those that this Spark lacks. */
  public static List<String> missing() {
    return Arrays.stream(values())
        .filter(call -> !NamedCall.find(call.member, call.arguments).isPresent())
        .map(SparkCall::describe)
        .collect(Collectors.toList());
  }

  /** Calls a constructor, a static method, or a method of a Scala object. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T> T call(@Nullable Object... values) {
    return (T) bound().invoke(null, values);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T> T on(Object receiver, @Nullable Object... values) {
    return (T) bound().invoke(receiver, values);
  }

  public boolean takes(String argument) {
    return bound().takes(argument);
  }

  private NamedCall bound() {
    NamedCall call = bound;
    if (call == null) {
      call = NamedCall.find(member, arguments).orElseThrow(() -> new NoSuchMethodError(describe()));
      bound = call;
    }
    return call;
  }

  private String describe() {
    return member + "(" + arguments.replace(" ", ", ") + ")";
  }
}
