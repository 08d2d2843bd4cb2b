package io.hudisql.spark.compat;

import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.types.StructType;

/** A link in the chain of parsers. It hands on what only this line of Spark asks of a parser. */
public abstract class ParserNode implements ParserInterface {
  protected final ParserInterface next;

  protected ParserNode(ParserInterface next) {
    this.next = next;
  }

  @Override
  public final StructType parseRoutineParam(String sql) throws ParseException {
    return next.parseRoutineParam(sql);
  }
}
