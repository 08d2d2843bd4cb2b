package io.hudisql.spark.compat;

import io.hudisql.planner.compat.DelegatingParser;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.types.StructType;

/** Hands on what only Spark 4 asks of a parser. */
public abstract class ParserNode extends DelegatingParser {

  protected ParserNode(ParserInterface next) {
    super(next);
  }

  @SuppressWarnings("MissingOverride")
  public final StructType parseRoutineParam(String sql) throws ParseException {
    return SparkAdapter.LINE.routineParameters(next, sql);
  }
}
