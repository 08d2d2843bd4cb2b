package io.hudisql.spark2.compat;

import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Scala;
import io.hudisql.table.error.ErrorClass;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** On Spark 2.4, which has VARCHAR only by name. */
public final class Spark2CatalogRules implements CatalogRules {
  /** Where Spark 2.4's parser notes a type that holds CHAR or VARCHAR. */
  private static final String AS_WRITTEN = "HIVE_TYPE_STRING";

  /** Where later releases keep it. */
  private static final String AS_KEPT = "__CHAR_VARCHAR_TYPE_STRING";

  @Override
  public StructType declared(StructType columns, String statement) {
    return new StructType(
        Arrays.stream(columns.fields())
            .map(column -> column(column, column.nullable(), AS_WRITTEN))
            .toArray(StructField[]::new));
  }

  @Override
  public StructType ofQuery(LogicalPlan query) {
    return new StructType(
        Arrays.stream(query.schema().asNullable().fields())
            .map(column -> column(column, true, AS_KEPT))
            .toArray(StructField[]::new));
  }

  private static StructField column(StructField column, boolean nullable, String typeKey) {
    MetadataBuilder metadata = new MetadataBuilder();
    Scala.optional(column.getComment())
        .ifPresent(comment -> metadata.putString("comment", comment));
    if (column.metadata().contains(typeKey)) {
      String type = column.metadata().getString(typeKey);
      if (!type.matches("varchar\\(\\d+\\)")) {
        throw ErrorClass.HUDI_NEEDS_NEWER_SPARK.with(
            "Column " + column.name() + " of type " + type,
            "Use STRING in place of CHAR, and of a nested VARCHAR");
      }
      metadata.putString(AS_KEPT, type);
    }
    return new StructField(column.name(), column.dataType(), nullable, metadata.build());
  }

  /** As in SQL, only spaces may be cut off a value that is too long. */
  static Expression withLengthCheck(Expression value, StructField column) {
    if (!column.metadata().contains(AS_KEPT)) {
      return value;
    }
    int length = Integer.parseInt(column.metadata().getString(AS_KEPT).replaceAll("\\D", ""));
    String name = column.name();
    return new Computed(Scala.seqOf(value), DataTypes.StringType, new WithinLength(name, length));
  }

  private static final class WithinLength implements Computed.Body {
    private static final long serialVersionUID = 1L;

    private final String column;
    private final int length;

    WithinLength(String column, int length) {
      this.column = column;
      this.length = length;
    }

    @Override
    public @Nullable Object apply(InternalRow arguments) {
      UTF8String text = arguments.getUTF8String(0);
      if (text != null && text.trimRight().numChars() > length) {
        throw new IllegalArgumentException(
            "[EXCEED_LIMIT_LENGTH] A value for "
                + column
                + " exceeds its length of "
                + length
                + ".");
      }
      return text == null ? null : text.substring(0, length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof WithinLength && column.equals(((WithinLength) other).column);
    }

    @Override
    public int hashCode() {
      return column.hashCode();
    }
  }

  @Override
  public TableIdentifier qualified(SessionCatalog catalog, TableIdentifier name) {
    UnaryOperator<String> folded =
        part -> SQLConf.get().caseSensitiveAnalysis() ? part : part.toLowerCase(Locale.ROOT);
    return new TableIdentifier(
        folded.apply(name.table()),
        Scala.option(
            folded.apply(Scala.optional(name.database()).orElseGet(catalog::getCurrentDatabase))));
  }

  /** Spark 2.4 leaves a relative path to the file system. */
  @Override
  public URI location(SessionCatalog unusedCatalog, URI given, String unusedDatabase) {
    return given;
  }
}
