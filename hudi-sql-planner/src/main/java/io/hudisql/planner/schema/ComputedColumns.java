package io.hudisql.planner.schema;

import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.Feature;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What a table declares of its generated and identity columns, in their metadata. */
public final class ComputedColumns {
  private ComputedColumns() {}

  public static boolean isComputed(StructField column) {
    return isGenerated(column) || column.metadata().contains(Feature.IDENTITY);
  }

  public static boolean isGenerated(StructField column) {
    return column.metadata().contains(Feature.FORMULA);
  }

  /** As CREATE TABLE spells it; nothing for a plain column. */
  public static Optional<String> clauseOf(StructField column) {
    return isGenerated(column)
        ? Optional.of("GENERATED ALWAYS AS (" + column.metadata().getString(Feature.FORMULA) + ")")
        : Identity.of(column).map(Identity::toString);
  }

  /**
   * The columns as Spark is shown them. A query must not hand the clauses on to a table that is
   * made from it, and Spark takes DEFAULT only for a column that may be NULL.
   */
  public static StructType forSpark(StructType columns) {
    if (Arrays.stream(columns.fields()).noneMatch(ComputedColumns::isComputed)) {
      return columns;
    }
    return new StructType(
        Arrays.stream(columns.fields())
            .map(column -> isComputed(column) ? plain(column) : column)
            .toArray(StructField[]::new));
  }

  private static StructField plain(StructField column) {
    return edited(
        new StructField(column.name(), column.dataType(), true, column.metadata()),
        metadata -> metadata.remove(Feature.FORMULA).remove(Feature.IDENTITY));
  }

  public static StructField edited(StructField column, Consumer<MetadataBuilder> edit) {
    MetadataBuilder metadata = new MetadataBuilder().withMetadata(column.metadata());
    edit.accept(metadata);
    return new StructField(column.name(), column.dataType(), column.nullable(), metadata.build());
  }

  /** Fails unless each of them can be computed. */
  public static void check(String table, StructType columns) {
    for (StructField column : columns.fields()) {
      if (isComputed(column) && column.metadata().contains("CURRENT_DEFAULT")) {
        throw invalid(table, column, "it has a DEFAULT too");
      }
      if (isGenerated(column) && Identity.of(column).isPresent()) {
        throw invalid(table, column, "it is an identity too");
      }
      Identity.of(column).ifPresent(identity -> identity.check(table));
      if (isGenerated(column)) {
        Formula.of(table, columns, column);
      }
    }
  }

  /** Fails if a change of columns would make a stored generated value wrong. */
  public static void checkStillHold(
      String table, StructType before, StructType after, UnaryOperator<String> earlierName) {
    for (StructField column : after.fields()) {
      if (!isGenerated(column)) {
        continue;
      }
      StructField earlier =
          before
              .fields()[FieldPath.indexOf(before, earlierName.apply(AvroNames.of(column.name())))];
      boolean same;
      try {
        same =
            Formula.typesIn(table, before, earlier).equals(Formula.typesIn(table, after, column));
      } catch (Exception unresolved) {
        same = false;
      }
      if (!same) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "change these columns",
            table,
            column.name()
                + " is "
                + clauseOf(column).get()
                + ", and needs its type and the columns that it reads as they are. Drop it first");
      }
    }
    check(table, after);
  }

  static HudiSqlException invalid(String table, StructField column, String reason) {
    return ErrorClass.HUDI_INVALID_COMPUTED_COLUMN.with(
        table, column.name(), clauseOf(column).get(), reason);
  }
}
