package io.hudisql.spark2.syntax;

import io.hudisql.parser.InsertHead;
import io.hudisql.spark2.compat.ParsedStatement;
import io.hudisql.spark2.compat.Spark2Parsing;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.With;

/** An INSERT into a Hudi table, with the clauses that Spark 2.4's own node cannot hold. */
public final class UnresolvedInsert extends ParsedStatement {
  private final InsertHead head;
  private final LogicalPlan parsed;

  UnresolvedInsert(InsertHead head, LogicalPlan parsed) {
    this.head = head;
    this.parsed = parsed;
  }

  public InsertHead head() {
    return head;
  }

  public InsertIntoTable insert() {
    return (InsertIntoTable) (parsed instanceof With ? ((With) parsed).child() : parsed);
  }

  public LogicalPlan query() {
    return Spark2Parsing.underWithClause(parsed, insert().query());
  }
}
