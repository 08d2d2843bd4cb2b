package io.hudisql.spark.view;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.table.definition.MaterializedViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;

/** CHAR and VARCHAR in a view's columns, which must neither pad nor refuse its query's values. */
final class TextLengths {
  private TextLengths() {}

  /** The type with its lengths, which Spark keeps in the metadata. */
  static DataType typeOf(DataType plain, Metadata metadata) {
    return Scala.optional(CharVarcharUtils.getRawType(metadata)).orElse(plain);
  }

  /**
   * The columns of these rows of the query. A UNION claims its first branch's lengths, so where its
   * branches disagree, all text is STRING. So is all bookkeeping.
   */
  static List<Attribute> kept(LogicalPlan query, LogicalPlan rows) {
    List<LogicalPlan> unions = new ArrayList<>();
    Plans.forEachNode(
        query,
        node -> {
          if (node instanceof Union) {
            unions.add(node);
          }
        });
    boolean areMixed = unions.stream().anyMatch(TextLengths::branchesDisagree);
    List<Attribute> columns = Plans.output(rows);
    columns.replaceAll(
        column ->
            areMixed || column.name().startsWith(MaterializedViews.BOOKKEEPING)
                ? CharVarcharUtils.cleanAttrMetadata((AttributeReference) column)
                : column);
    return columns;
  }

  private static boolean branchesDisagree(LogicalPlan union) {
    return Scala.<LogicalPlan>stream(union.children())
            .map(TextLengths::lengthsOf)
            .distinct()
            .count()
        > 1;
  }

  private static List<Optional<DataType>> lengthsOf(LogicalPlan rows) {
    List<Optional<DataType>> lengths = new ArrayList<>();
    for (Attribute column : Plans.output(rows)) {
      lengths.add(Scala.optional(CharVarcharUtils.getRawType(column.metadata())));
    }
    return lengths;
  }
}
