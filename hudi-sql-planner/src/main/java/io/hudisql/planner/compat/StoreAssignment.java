package io.hudisql.planner.compat;

import io.hudisql.table.library.Implementations;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Spark's rules for storing values in columns. Where a column or field cannot be NULL, the results
 * hold an {@code AssertNotNull}.
 */
public interface StoreAssignment {
  StoreAssignment LINE = Implementations.of(StoreAssignment.class);

  /** A value for each column; its own attribute where it is not assigned. */
  List<Expression> forUpdate(
      String table, List<AttributeReference> columns, List<Assigned> assignments);

  /** A value for each column, all of which must be assigned whole. */
  List<Expression> forInsert(
      String table, List<AttributeReference> columns, List<Assigned> assignments);

  /** A value for each expected column, over the query's output. */
  List<Expression> forQuery(
      String table, List<Attribute> expected, LogicalPlan query, boolean byName, SQLConf conf);

  /** The value that a PARTITION clause spells. */
  Expression forPartition(String text, Attribute column, SQLConf conf);

  /** The column's DEFAULT, or else NULL. */
  Expression defaultOf(Attribute column);

  void checkDistinct(List<String> columns, SQLConf conf);

  RuntimeException noSuchColumn(String name, List<String> columns, Origin place);
}
