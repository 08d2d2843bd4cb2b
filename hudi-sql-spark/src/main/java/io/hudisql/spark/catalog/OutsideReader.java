package io.hudisql.spark.catalog;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.FieldPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** A service that is told of a Hudi table by DDL: how it spells things, and what it cannot read. */
enum OutsideReader {
  /** Its DDL is Hive's. */
  ATHENA {
    @Override
    String name(String name) {
      return FieldPath.backticked(name);
    }

    /** Octal escapes leave no quote in the text, so no lexer can see the string end early. */
    @Override
    String text(String text) {
      StringBuilder quoted = new StringBuilder("'");
      for (int i = 0; i < text.length(); i++) {
        char letter = text.charAt(i);
        if (letter < ' ' || "'\\;$".indexOf(letter) >= 0) {
          quoted.append(String.format(Locale.ROOT, "\\%03o", (int) letter));
        } else {
          quoted.append(letter);
        }
      }
      return quoted.append('\'').toString();
    }

    /** Hive takes a partition's value from between the quotes, and resolves no escape. */
    @Override
    String partitionValue(String value) {
      if (!keeps(value)) {
        return text(value);
      }
      return value.contains("'") ? '"' + value + '"' : "'" + value + "'";
    }

    @Override
    boolean keeps(String value) {
      return value.chars().noneMatch(letter -> letter < ' ' || letter == '\\')
          && !value.contains("${")
          && !(value.contains("'") && value.contains("\""));
    }

    @Override
    String scalar(DataType type) {
      return type.catalogString();
    }

    @Override
    List<String> limits(TableDefinition table) {
      return table.version() > NEWEST_VERSION
          ? Collections.singletonList(
              "Athena cannot read this table: it has table version "
                  + table.version()
                  + ", and Athena reads up to version 6."
                  + REMEDY)
          : Collections.emptyList();
    }
  },

  REDSHIFT {
    @Override
    String name(String name) {
      return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    String text(String text) {
      return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    String scalar(DataType type) {
      switch (type.typeName()) {
        case "string":
          return "varchar(65535)";
        case "binary":
          return "varbyte(64000)";
        case "float":
          return "real";
        case "double":
          return "double precision";
        default:
          return type.catalogString();
      }
    }

    @Override
    List<String> limits(TableDefinition table) {
      List<String> limits = new ArrayList<>();
      limits.add(
          table.version() > NEWEST_VERSION
              ? "Redshift Spectrum cannot read this table: it has table version "
                  + table.version()
                  + ". A query may return no rows and no error."
                  + REMEDY
              : "Redshift Spectrum documents Hudi up to 0.11, and this table has version "
                  + table.version()
                  + ". Compare the counts of rows before you rely on it."
                  + ICEBERG);
      if (table.mergeOnRead()) {
        limits.add(
            "Redshift Spectrum supports only copy-on-write tables. It would miss every change"
                + " that is not yet compacted.");
      }
      return limits;
    }
  };

  private static final int NEWEST_VERSION = 6;
  private static final String ICEBERG =
      " With 'hudi-sql.iceberg' = 'true', it can be read as an Iceberg table instead.";
  private static final String REMEDY =
      " Make a table with 'hoodie.write.table.version' = '6', or CALL downgrade_table." + ICEBERG;

  abstract String name(String name);

  abstract String text(String text);

  abstract String scalar(DataType type);

  /** Why it would read the table wrongly or not at all. */
  abstract List<String> limits(TableDefinition table);

  String partitionValue(String value) {
    return text(value);
  }

  /** Whether the reader gets this partition value back as it is. */
  boolean keeps(String value) {
    return true;
  }

  String type(DataType type) {
    if (type instanceof ArrayType) {
      return "array<" + type(((ArrayType) type).elementType()) + ">";
    }
    if (type instanceof MapType) {
      MapType map = (MapType) type;
      return "map<" + type(map.keyType()) + ", " + type(map.valueType()) + ">";
    }
    if (type instanceof StructType) {
      return Arrays.stream(((StructType) type).fields())
          .map(field -> name(field.name()) + ":" + type(field.dataType()))
          .collect(Collectors.joining(", ", "struct<", ">"));
    }
    return scalar(type);
  }
}
