package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Gives a text constant the type of its column, if it spells a value of that type exactly. */
public final class TextConstants {
  private final SQLConf conf;
  private final String table;
  private final List<LogicalPlan> source;
  private final boolean byName;

  /**
   * @param source the query whose columns the values may read, if there is one
   * @param byName whether a struct's fields are matched by name, or else by position
   */
  public TextConstants(SQLConf conf, Target target, List<LogicalPlan> source, boolean byName) {
    this.conf = conf;
    this.table = target.table().name();
    this.source = source;
    this.byName = byName;
  }

  /** The value, with its text constants typed as in this column or field. */
  public Expression typed(Expression value, Expression column) {
    DataType type =
        new Parts(value)
            .retyped(value.dataType(), column.dataType(), Collections.emptyList(), nameOf(column));
    if (type.equals(value.dataType())) {
      return value;
    }
    Expression cast = Exprs.cast(value, type, conf.sessionLocalTimeZone(), true);
    return value instanceof Literal ? Exprs.literal(cast.eval(InternalRow.empty()), type) : cast;
  }

  private static String nameOf(Expression column) {
    if (column instanceof GetStructField) {
      GetStructField field = (GetStructField) column;
      return nameOf(field.child()) + "." + field.childSchema().fields()[field.ordinal()].name();
    }
    return column instanceof Attribute ? ((Attribute) column).name() : column.sql();
  }

  /** The fields and elements of one value. */
  private final class Parts {
    private final Expression value;

    Parts(Expression value) {
      this.value = value;
    }

    DataType retyped(DataType from, DataType to, List<Integer> path, String name) {
      if (from instanceof StringType && ExactText.canSpell(to)) {
        return isSpelled(to, path, name) ? to : from;
      }
      if (from instanceof StructType && to instanceof StructType) {
        return retypedFields((StructType) from, (StructType) to, path, name);
      }
      if (from instanceof ArrayType && to instanceof ArrayType) {
        DataType given = ((ArrayType) from).elementType();
        DataType item = retyped(given, ((ArrayType) to).elementType(), into(path, 0), name);
        return item.equals(given) ? from : DataTypes.createArrayType(item);
      }
      if (from instanceof MapType && to instanceof MapType) {
        DataType given = ((MapType) from).valueType();
        DataType item = retyped(given, ((MapType) to).valueType(), into(path, 0), name);
        return item.equals(given)
            ? from
            : DataTypes.createMapType(((MapType) from).keyType(), item);
      }
      return from;
    }

    private DataType retypedFields(
        StructType from, StructType to, List<Integer> path, String name) {
      StructField[] fields = from.fields().clone();
      for (int i = 0; i < fields.length; i++) {
        int place = byName ? FieldPath.indexOf(to, fields[i].name()) : i;
        if (place >= 0 && place < to.length()) {
          StructField wanted = to.fields()[place];
          DataType type =
              retyped(
                  fields[i].dataType(),
                  wanted.dataType(),
                  into(path, i),
                  name + "." + wanted.name());
          if (!type.equals(fields[i].dataType())) {
            fields[i] = DataTypes.createStructField(fields[i].name(), type, true);
          }
        }
      }
      return new StructType(fields);
    }

    private boolean isSpelled(DataType type, List<Integer> path, String name) {
      Optional<List<Object>> texts = ConstantValues.of(value, path, source);
      Optional<String> misfit =
          texts.orElse(Collections.emptyList()).stream()
              .map(Object::toString)
              .filter(text -> !ExactText.spells(text, type, conf.sessionLocalTimeZone()))
              .findFirst();
      // That policy casts any text, as well as it can.
      if (misfit.isPresent()
          && !conf.getConfString("spark.sql.storeAssignmentPolicy", "ANSI")
              .equalsIgnoreCase("LEGACY")) {
        throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
            "column " + name + " of " + table,
            "cannot safely cast "
                + Exprs.text(misfit.get()).sql()
                + " to "
                + type.sql()
                + ", since it does not spell a value of that type exactly. Correct it, or write a CAST");
      }
      return texts.isPresent() && !misfit.isPresent();
    }
  }

  private static List<Integer> into(List<Integer> path, int step) {
    List<Integer> longer = new ArrayList<>(path);
    longer.add(step);
    return longer;
  }
}
