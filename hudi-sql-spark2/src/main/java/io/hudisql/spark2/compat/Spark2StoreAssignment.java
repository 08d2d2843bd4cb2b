package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.StoreAssignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.SchemaUtils;

/** The rules that Spark has had since 3.0, written out for 2.4. */
public final class Spark2StoreAssignment implements StoreAssignment {

  @Override
  public List<Expression> forUpdate(
      String table, List<AttributeReference> columns, List<Assigned> assignments) {
    List<Assigned> plain =
        assignments.stream().map(Spark2StoreAssignment::plain).collect(Collectors.toList());
    StoredValues values = new StoredValues(table, SQLConf.get(), true);
    return columns.stream()
        .map(column -> assign(values, column, field(column), column.name(), plain))
        .collect(Collectors.toList());
  }

  @Override
  public List<Expression> forInsert(
      String table, List<AttributeReference> columns, List<Assigned> assignments) {
    for (Assigned assignment : assignments) {
      if (!(assignment.key() instanceof Attribute)) {
        throw Spark2ErrorTypes.mistake(
            "INSERT assignment keys cannot be nested fields: " + assignment.key().sql());
      }
    }
    return forUpdate(table, columns, assignments);
  }

  /** A field's access compares by the name that it was written with. */
  private static Assigned plain(Assigned assignment) {
    Expression key =
        Exprs.rewrite(
            assignment.key(),
            part ->
                part instanceof GetStructField
                    ? Exprs.field(
                        ((GetStructField) part).child(), ((GetStructField) part).ordinal())
                    : part);
    return new Assigned(key, assignment.value());
  }

  private static Expression assign(
      StoredValues values,
      Expression current,
      StructField field,
      String path,
      List<Assigned> assignments) {
    List<Assigned> within =
        assignments.stream()
            .filter(each -> Exprs.contains(each.key(), current::semanticEquals))
            .collect(Collectors.toList());
    if (within.isEmpty()) {
      return current;
    }
    if (within.stream().anyMatch(each -> each.key().semanticEquals(current))) {
      if (within.size() > 1) {
        throw Spark2ErrorTypes.mistake("Conflicting assignments for '" + path + "'");
      }
      return values.fit(within.get(0).value(), field, path);
    }
    if (!(field.dataType() instanceof StructType)) {
      throw Spark2ErrorTypes.mistake(
          "Only a struct's nested fields can be updated, and '"
              + path
              + "' is "
              + field.dataType().sql());
    }
    StructType type = (StructType) field.dataType();
    return StoredValues.struct(
        type,
        i ->
            assign(
                values,
                Exprs.field(current, i),
                type.fields()[i],
                path + "." + type.fields()[i].name(),
                within));
  }

  @Override
  public List<Expression> forQuery(
      String table, List<Attribute> expected, LogicalPlan query, boolean byName, SQLConf conf) {
    List<Attribute> given = Plans.output(query);
    if (!byName && given.size() != expected.size()) {
      throw Spark2ErrorTypes.mistake(
          "[INSERT_COLUMN_ARITY_MISMATCH] Cannot write to "
              + table
              + ": it takes the columns "
              + names(expected)
              + ", and the query has "
              + names(given));
    }
    if (byName) {
      checkDistinct(names(given), conf);
      for (Attribute column : given) {
        if (!named(expected, column.name(), conf).isPresent()) {
          throw noSuchColumn(column.name(), names(expected), column.origin());
        }
      }
    }
    StoredValues values = new StoredValues(table, conf, byName);
    List<Expression> fitted = new ArrayList<>();
    for (Attribute column : expected) {
      Expression value =
          byName
              ? named(given, column.name(), conf).orElse(defaultOf(column))
              : given.get(fitted.size());
      fitted.add(values.fit(value, field(column), column.name()));
    }
    return fitted;
  }

  private static Optional<Expression> named(List<Attribute> columns, String name, SQLConf conf) {
    return columns.stream()
        .filter(column -> (Boolean) conf.resolver().apply(column.name(), name))
        .findFirst()
        .map(Expression.class::cast);
  }

  private static List<String> names(List<Attribute> columns) {
    return columns.stream().map(Attribute::name).collect(Collectors.toList());
  }

  private static StructField field(Attribute column) {
    return new StructField(column.name(), column.dataType(), column.nullable(), column.metadata());
  }

  @Override
  public Expression forPartition(String text, Attribute column, SQLConf conf) {
    return Spark2CatalogRules.withLengthCheck(
        StoredValues.cast(Exprs.text(text), column.dataType(), conf), field(column));
  }

  /** Spark 2.4 has no DEFAULT. */
  @Override
  public Expression defaultOf(Attribute column) {
    return Exprs.literal(null, column.dataType());
  }

  @Override
  public void checkDistinct(List<String> columns, SQLConf conf) {
    SchemaUtils.checkColumnNameDuplication(
        Scala.seq(columns), "in the INSERT", conf.caseSensitiveAnalysis());
  }

  @Override
  public RuntimeException noSuchColumn(String name, List<String> columns, Origin unusedPlace) {
    return Spark2ErrorTypes.mistake(
        "[UNRESOLVED_COLUMN] There is no column `" + name + "` among " + columns);
  }
}
