package io.hudisql.planner.command;

import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** What a command does. */
public interface CommandBody {
  List<Row> run(SparkSession session) throws IOException;
}
