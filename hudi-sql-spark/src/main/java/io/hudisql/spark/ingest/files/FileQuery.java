package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The query of a COPY INTO. Its result goes into the table by the rules for a file's columns. */
final class FileQuery {
  /** For messages. */
  static final String RESULT = "the query's result";

  private FileQuery() {}

  /**
   * The files' columns as the query is to see them. A number that is meant for a decimal keeps its
   * digits, which a DOUBLE would lose.
   */
  static StructType withDecimals(StructType inferred, Reading table) {
    FieldNames names = table.namesOf(table.declared());
    StructType columns = new StructType();
    for (StructField column : inferred.fields()) {
      int index = names.find(column.name());
      boolean isDecimal =
          column.dataType() instanceof DoubleType
              && index >= 0
              && table.declared().fields()[index].dataType() instanceof DecimalType;
      columns =
          columns.add(column.name(), isDecimal ? DecimalType.SYSTEM_DEFAULT() : column.dataType());
    }
    return columns;
  }

  /** The result under the table's names and in its types, without the columns that it lacks. */
  static LogicalPlan fitted(LogicalPlan query, Reading table) {
    List<Attribute> given = Plans.output(query);
    int[] indexes;
    try {
      indexes =
          table.namesOf(table.declared()).requireAll(Arrays.asList(query.schema().fieldNames()));
    } catch (Misfit misfit) {
      throw misfit.at(RESULT);
    }
    // Spark refuses to name the file of a row that is joined.
    boolean joins = query.find(Scala.function(node -> node.children().size() > 1)).isDefined();
    List<Alias> columns = new ArrayList<>();
    for (int i = 0; i < indexes.length; i++) {
      if (indexes[i] != FieldNames.NONE) {
        Expression value =
            TypedValues.fitted(
                joins ? Exprs.text("") : Exprs.fileName(), given.get(i), indexes[i], table);
        columns.add(Exprs.alias(value, table.declared().fields()[indexes[i]].name()));
      }
    }
    return Plans.project(columns, query);
  }
}
