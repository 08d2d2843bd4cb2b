package io.hudisql.planner.compat;

import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Function2;
import scala.runtime.AbstractFunction2;

/** A link in the chain of parsers. It hands on what every line of Spark asks besides a plan. */
public abstract class DelegatingParser implements ParserInterface {
  public final ParserInterface next;

  protected DelegatingParser(ParserInterface next) {
    this.next = next;
  }

  /** The function by which Spark's extensions add a parser. */
  protected static Function2<SparkSession, ParserInterface, ParserInterface> builder(
      BiFunction<SparkSession, ParserInterface, ParserInterface> wrap) {
    return new AbstractFunction2<SparkSession, ParserInterface, ParserInterface>() {
      @Override
      public ParserInterface apply(SparkSession session, ParserInterface next) {
        return wrap.apply(session, next);
      }
    };
  }

  /** Spark's own reading of a whole statement. */
  public interface StandardParser {
    LogicalPlan of(String sql) throws ParseException;
  }

  /** As {@link #parsePlan(String)}, with another way to ask the next parser. */
  public LogicalPlan parsePlan(String sql, StandardParser standard) throws ParseException {
    return standard.of(sql);
  }

  /** Runs before the next parser answers what this one does not know of. */
  public void prepare() {}

  @Override
  public Expression parseExpression(String sql) throws ParseException {
    return next.parseExpression(sql);
  }

  @Override
  public TableIdentifier parseTableIdentifier(String sql) throws ParseException {
    return next.parseTableIdentifier(sql);
  }

  @Override
  public final FunctionIdentifier parseFunctionIdentifier(String sql) throws ParseException {
    return next.parseFunctionIdentifier(sql);
  }

  @Override
  public final StructType parseTableSchema(String sql) throws ParseException {
    return next.parseTableSchema(sql);
  }

  @Override
  public final DataType parseDataType(String sql) throws ParseException {
    return next.parseDataType(sql);
  }
}
