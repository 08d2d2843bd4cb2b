package io.hudisql.spark.schema;

import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Edits the columns that a table declares. */
public final class DeclaredColumns {
  private static final String CHAR_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

  private static final String SET_ASIDE = "hudi-sql.default";

  private DeclaredColumns() {}

  /** With CHAR and VARCHAR as types, and nothing in the metadata that is derived. */
  public static StructType asWritten(StructType columns) {
    return new StructType(
        Arrays.stream(columns.fields())
            .map(
                field ->
                    new StructField(
                        field.name(),
                        Scala.optional(CharVarcharUtils.getRawType(field.metadata()))
                            .map(lengths -> withLengths(field.dataType(), lengths))
                            .orElse(field.dataType()),
                        field.nullable(),
                        new MetadataBuilder()
                            .withMetadata(field.metadata())
                            .remove(CHAR_TYPE)
                            .remove(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY())
                            .build()))
            .toArray(StructField[]::new));
  }

  /** Spark's record of the lengths has lost the comments and NOT NULL of nested fields. */
  private static DataType withLengths(DataType type, DataType lengths) {
    if (type instanceof StructType) {
      StructField[] fields = ((StructType) type).fields().clone();
      for (int i = 0; i < fields.length; i++) {
        DataType full =
            withLengths(fields[i].dataType(), ((StructType) lengths).fields()[i].dataType());
        fields[i] =
            new StructField(fields[i].name(), full, fields[i].nullable(), fields[i].metadata());
      }
      return new StructType(fields);
    }
    return type instanceof ArrayType
        ? DataTypes.createArrayType(
            withLengths(((ArrayType) type).elementType(), ((ArrayType) lengths).elementType()),
            ((ArrayType) type).containsNull())
        : lengths;
  }

  /** The reverse of {@link #asWritten}, which also checks the defaults. */
  public static StructType declared(StructType written) {
    return CatalogRules.LINE.declared(written, "ALTER TABLE");
  }

  public static StructType changed(StructType columns, List<TableChange> changes) {
    Map<Boolean, List<TableChange>> byKind =
        changes.stream()
            .collect(
                Collectors.partitioningBy(TableChange.UpdateColumnDefaultValue.class::isInstance));
    // Spark checks every default as it moves a column, and finds none fit for CHAR or VARCHAR.
    String defaults = ResolveDefaultColumns.CURRENT_DEFAULT_COLUMN_METADATA_KEY();
    StructType reshaped =
        apply(
            rekeyed(asWritten(columns), defaults, SET_ASIDE),
            byKind.getOrDefault(false, Collections.emptyList()));
    return declared(
        apply(
            rekeyed(reshaped, SET_ASIDE, defaults),
            byKind.getOrDefault(true, Collections.emptyList())));
  }

  private static StructType apply(StructType columns, List<TableChange> changes) {
    return CatalogV2Util.applySchemaChanges(
        columns, Scala.seq(changes), Scala.none(), "ALTER TABLE");
  }

  private static StructType rekeyed(StructType columns, String from, String to) {
    return new StructType(
        Arrays.stream(columns.fields())
            .map(
                field ->
                    !field.metadata().contains(from)
                        ? field
                        : new StructField(
                            field.name(),
                            field.dataType(),
                            field.nullable(),
                            new MetadataBuilder()
                                .withMetadata(field.metadata())
                                .remove(from)
                                .putString(to, field.metadata().getString(from))
                                .build()))
            .toArray(StructField[]::new));
  }
}
