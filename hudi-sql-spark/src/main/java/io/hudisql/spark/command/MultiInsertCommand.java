package io.hudisql.spark.command;

import io.hudisql.planner.command.Explainable;
import io.hudisql.spark.compat.QueryPlans;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/**
 * {@code FROM s INSERT ... INSERT ...}. Spark plans that as a union of commands, which Spark
 * Connect takes for a query and runs again whenever its result is read.
 */
public final class MultiInsertCommand extends LeafCommandNode implements Explainable {
  private final List<LogicalPlan> inserts;

  /**
   * @param inserts analysed commands, into tables of any format
   */
  public MultiInsertCommand(List<LogicalPlan> inserts) {
    super("INSERT into " + inserts.size() + " tables", new StructType());
    this.inserts = inserts;
  }

  @Override
  protected List<Row> execute(SparkSession session) {
    inserts.forEach(insert -> QueryPlans.dataset(session, insert));
    return Collections.emptyList();
  }

  @Override
  public List<LogicalPlan> queries(SparkSession session) {
    return inserts.stream()
        .flatMap(
            insert ->
                insert instanceof Explainable
                    ? ((Explainable) insert).queries(session).stream()
                    : Stream.of(insert))
        .collect(Collectors.toList());
  }
}
