package io.hudisql.spark2.command;

import io.hudisql.planner.command.CommandBody;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A command that needs no more than a result's columns and the code that gives its rows. */
public final class Spark2Action extends Spark2CommandNode {
  private final CommandBody body;

  public Spark2Action(String subject, StructType result, CommandBody body) {
    super(subject, result);
    this.body = body;
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    return body.run(session);
  }
}
