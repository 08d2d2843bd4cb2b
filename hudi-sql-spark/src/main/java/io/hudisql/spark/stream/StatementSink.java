package io.hudisql.spark.stream;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.spark.syntax.UnresolvedTransaction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.streaming.OutputMode;

/** Runs a statement for each micro-batch, as a transaction numbered by the batch. */
final class StatementSink implements Sink {
  private static final String NAME = "the hudi-sql sink";

  private final LogicalPlan statement;
  private final String view;

  StatementSink(Map<String, String> given, List<String> partitionColumns, OutputMode mode) {
    SourceOptions options = new SourceOptions(NAME);
    given.forEach(options::add);
    options.matching("checkpointLocation|queryName");
    view = options.take("view").orElse("batch");
    Optional<String> table = options.take("table");
    Optional<String> written = options.take("statement");
    options.refuseRest("it");
    if (table.isPresent() == written.isPresent()) {
      throw options.invalid("it needs either the option 'table' or the option 'statement'");
    }
    if (!partitionColumns.isEmpty()) {
      throw options.invalid("the table has its own partitioning, so leave out partitionBy");
    }
    if (table.isPresent() && mode.equals(OutputMode.Update())) {
      throw options.invalid(
          "in update mode rows come again, so give a MERGE as the option 'statement'");
    }
    org.apache.spark.sql.catalyst.parser.ParserInterface parser =
        SparkSession.active().sessionState().sqlParser();
    try {
      statement =
          parser.parsePlan(
              written.isPresent()
                  ? written.get()
                  : insert(Scala.list(parser.parseMultipartIdentifier(table.get())), mode));
    } catch (org.apache.spark.sql.catalyst.parser.ParseException malformed) {
      throw SparkErrors.unchecked(malformed);
    }
  }

  private String insert(List<String> table, OutputMode mode) {
    return (mode.equals(OutputMode.Complete()) ? "INSERT OVERWRITE " : "INSERT INTO ")
        + table.stream().map(QuotingUtils::quoteIdentifier).collect(Collectors.joining("."))
        + " BY NAME SELECT * FROM "
        + QuotingUtils.quoteIdentifier(view);
  }

  /** The stream has a session of its own, so the view is seen by no other. */
  @Override
  public void addBatch(long number, Dataset<Row> batch) {
    SparkSession session = batch.sparkSession();
    LogicalPlan rows = MicroBatches.rows(batch);
    QueryPlans.dataset(session, rows).createOrReplaceTempView(QuotingUtils.quoteIdentifier(view));

    String stream = MicroBatches.streamId(session);
    // Spark runs a command as soon as it is a Dataset.
    QueryPlans.dataset(
        session,
        new UnresolvedTransaction(
            statement, Arrays.asList(Exprs.text(stream), Exprs.literal(number))));
  }

  @Override
  public String toString() {
    return "HudiSqlSink";
  }
}
