package io.hudisql.spark4.compat;

import io.hudisql.planner.compat.DelegatingParser;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.compat.SparkAdapter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedProcedure;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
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
import org.apache.spark.sql.types.StructType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.apache.spark.unsafe.types.VariantVal;

/** The calls that Spark 4 spells in its own way. */
public final class Spark4Adapter implements SparkAdapter {
  @Override
  public String hudiBundle() {
    return "org.apache.hudi:hudi-spark4.0-bundle_2.13:1.2.1";
  }

  @Override
  public SparkSession copy(SparkSession session) {
    return ((org.apache.spark.sql.classic.SparkSession) session).cloneSession();
  }

  @Override
  public Column column(Expression expression) {
    return ExpressionUtils.column(expression);
  }

  @Override
  public boolean changesNullability(LogicalPlan alter) {
    return alter instanceof AlterColumns columns
        && Scala.stream(columns.specs()).anyMatch(spec -> spec.newNullability().isDefined());
  }

  @Override
  public boolean namesProcedureCatalog(SparkSession session, List<String> name) {
    return Catalogs.namedBy(session, name).filter(ProcedureCatalog.class::isInstance).isPresent();
  }

  @Override
  public boolean isCallWithoutCatalog(SparkSession session, LogicalPlan parsed) {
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

  @Override
  public Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) session, plan);
  }

  @Override
  public LogicalPlan asCreate(ReplaceTable replace, TableSpecBase spec) {
    return new org.apache.spark.sql.catalyst.plans.logical.CreateTable(
        replace.name(), replace.columns(), replace.partitioning(), spec, false);
  }

  @Override
  public ParseException syntaxError(
      String sql, int line, int position, String problem, Map<String, String> parameters) {
    Origin place = SparkCall.ORIGIN.call(Scala.option(line), Scala.option(position));
    return SparkCall.SYNTAX_ERROR.call(
        Scala.option(sql), place, place, "PARSE_SYNTAX_ERROR", Scala.immutable(parameters));
  }

  @Override
  public ParserInterface completed(DelegatingParser parser) {
    return ParserBridge.around(parser);
  }

  /**
   * A slice's merged records. Each line's release of Hudi has its own class to build the reader.
   */
  @Override
  public <T> ClosableIterator<T> records(
      HoodieReaderContext<T> context,
      HoodieTableMetaClient table,
      String latestCommit,
      FileSlice slice,
      HoodieSchema schema,
      TypedProperties properties)
      throws IOException {
    return HoodieFileGroupReader.<T>builder()
        .withReaderContext(context)
        .withHoodieTableMetaClient(table)
        .withLatestCommitTime(latestCommit)
        .withPartitionPath(slice.getPartitionPath())
        .withBaseFileOption(slice.getBaseFile())
        .withLogFiles(slice.getLogFiles())
        .withDataSchema(schema)
        .withRequestedSchema(schema)
        .withProps(properties)
        .build()
        .getClosableIterator();
  }

  @Override
  public StructType routineParameters(ParserInterface parser, String sql) throws ParseException {
    return parser.parseRoutineParam(sql);
  }

  @Override
  public boolean hasVariants() {
    return true;
  }

  @Override
  public InternalRow variantParts(SpecializedGetters parent, int ordinal) {
    VariantVal variant = parent.getVariant(ordinal);
    return new GenericInternalRow(new Object[] {variant.getMetadata(), variant.getValue()});
  }

  @Override
  public Object variantOf(String json) {
    try {
      Variant variant = VariantBuilder.parseJson(json, false);
      return new VariantVal(variant.getValue(), variant.getMetadata());
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
