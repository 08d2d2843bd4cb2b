package io.hudisql.spark.analysis;

import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.ingest.HudiSource;
import io.hudisql.spark.ingest.JdbcSource;
import io.hudisql.spark.ingest.KafkaSource;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.spark.ingest.debezium.DebeziumSource;
import io.hudisql.spark.ingest.files.FileSource;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.MapType;

/** Picks the source that a call of {@code read_new} names. */
public final class ReadNewCall {
  private ReadNewCall() {}

  public static LogicalPlan relation(List<Expression> arguments) throws IOException {
    if (arguments.size() != 2 || !(arguments.get(1).dataType() instanceof MapType)) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          ReadNew.NAME, "it takes a format and then map('option', 'value', ...)");
    }
    String format = Constants.text(arguments.get(0), ReadNew.NAME);
    SourceOptions options = SourceOptions.of(ReadNew.NAME, arguments.get(1));
    SparkSession session = SparkSession.active();
    switch (format.toLowerCase(Locale.ROOT)) {
      case "kafka":
        return ReadNew.relation(
            options.choiceIfGiven("decode", "debezium").isPresent()
                ? new DebeziumSource(session, options)
                : new KafkaSource(session, options));
      case "jdbc":
        return ReadNew.relation(new JdbcSource(session, options));
      case "hudi":
        return ReadNew.relation(new HudiSource(session, options));
      default:
        return ReadNew.relation(new FileSource(session, format, options, null));
    }
  }
}
