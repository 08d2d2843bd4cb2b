package io.hudisql.spark.command;

import io.hudisql.planner.command.CommandBody;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** A command that needs no more than a result's columns and the code that gives its rows. */
public final class TableAction extends LeafCommandNode {
  private final CommandBody body;

  public TableAction(String subject, StructType result, CommandBody body) {
    super(subject, result);
    this.body = body;
  }

  /** Work without a result. */
  public interface Work {
    void run(SparkSession session) throws IOException;
  }

  public static TableAction doing(String statement, String table, Work work) {
    return new TableAction(
        statement + " " + table,
        new StructType(),
        session -> {
          work.run(session);
          return Collections.emptyList();
        });
  }

  /** In place of one of Spark's SHOW statements, with the same columns. */
  public static TableAction showing(LogicalPlan statement, String table, CommandBody body) {
    return new TableAction(statement.nodeName() + " " + table, statement.schema(), body);
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    return body.run(session);
  }
}
