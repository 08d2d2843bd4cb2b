package io.hudisql.spark.compat;

import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** A link in the chain of parsers. It hands on what only this line of Spark asks of a parser. */
public abstract class ParserNode implements ParserInterface {
  protected final ParserInterface next;

  protected ParserNode(ParserInterface next) {
    this.next = next;
  }
}
