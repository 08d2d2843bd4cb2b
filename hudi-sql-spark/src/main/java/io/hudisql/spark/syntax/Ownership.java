package io.hudisql.spark.syntax;

import io.hudisql.parser.Call;
import io.hudisql.parser.Explain;
import io.hudisql.parser.Statement;
import io.hudisql.parser.TableCommand;
import io.hudisql.spark.catalog.TableLookup;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.hudi.command.procedures.HoodieProcedures;

/** Tells our statements from those that Delta, Iceberg or Spark spell the same way. */
final class Ownership {
  private final SparkSession session;

  Ownership(SparkSession session) {
    this.session = session;
  }

  /** False where another parser, if it knows the statement, has the better claim. */
  boolean isSurelyOurs(Statement statement, CommandPlans plans) throws ParseException {
    if (statement instanceof Explain) {
      return isSurelyOurs(((Explain) statement).statement(), plans);
    }
    if (statement instanceof Call) {
      return HoodieProcedures.newBuilder(CommandPlans.procedureName((Call) statement)) != null;
    }
    return !(statement instanceof TableCommand)
        || TableLookup.finds(session, plans.tableName((TableCommand) statement));
  }

  /** Spark reads {@code DESCRIBE HISTORY t} as column t of a table called history. */
  boolean isMisread(LogicalPlan plan) {
    if (!(plan instanceof DescribeColumn)) {
      return false;
    }
    UnresolvedTableOrView table = (UnresolvedTableOrView) ((DescribeColumn) plan).relation();
    return table.multipartIdentifier().size() == 1
        && !session.catalog().tableExists(table.multipartIdentifier().head());
  }
}
