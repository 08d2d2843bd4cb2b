package io.hudisql.spark3.compat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.SparkAdapter;
import java.io.IOException;
import java.util.Map;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.catalyst.trees.Origin;

/** The calls that Spark 3.5 spells in its own way. */
public final class Spark3Adapter implements SparkAdapter {
  @Override
  public String hudiBundle() {
    return "org.apache.hudi:hudi-spark3.5-bundle_2.12:1.2.0";
  }

  @Override
  public SparkSession copy(SparkSession session) {
    return session.cloneSession();
  }

  @Override
  public Column column(Expression expression) {
    return new Column(expression);
  }

  @Override
  public boolean changesNullability(LogicalPlan alter) {
    return alter instanceof AlterColumn && ((AlterColumn) alter).nullable().isDefined();
  }

  @Override
  public Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
    return Dataset.ofRows(session, plan);
  }

  @Override
  public LogicalPlan asCreate(ReplaceTable replace, TableSpecBase spec) {
    return new org.apache.spark.sql.catalyst.plans.logical.CreateTable(
        replace.name(), replace.tableSchema(), replace.partitioning(), spec, false);
  }

  @Override
  public ParseException syntaxError(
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
    return HoodieFileGroupReader.<T>newBuilder()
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
}
