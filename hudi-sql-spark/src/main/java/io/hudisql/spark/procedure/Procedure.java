package io.hudisql.spark.procedure;

import io.hudisql.planner.compat.Scala;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What a procedure takes, returns and does. */
final class Procedure {
  /** A nullable one is optional, and its comment is its default value. */
  final StructType parameters;

  final StructType result;
  final Body body;

  Procedure(StructType parameters, StructType result, Body body) {
    this.parameters = parameters;
    this.result = result;
    this.body = body;
  }

  /** What it does. */
  interface Body {
    List<Row> run(SparkSession session, Arguments arguments) throws IOException;
  }

  /** Reads a list of {@code name[*] [TYPE [default]]}. A star means required; no type, STRING. */
  static StructType fields(String list) {
    StructType fields = new StructType();
    for (String item : list.split(", ", -1)) {
      String[] words = item.split(" ", -1);
      DataType type = words.length > 1 ? DataType.fromDDL(words[1]) : DataTypes.StringType;
      StructField field =
          DataTypes.createStructField(words[0].replace("*", ""), type, !words[0].endsWith("*"));
      fields = fields.add(words.length > 2 ? field.withComment(words[2]) : field);
    }
    return fields;
  }

  String describe() {
    return "parameters:\n" + lines(parameters) + "\nresult:\n" + lines(result) + "\n";
  }

  private static String lines(StructType fields) {
    return Arrays.stream(fields.fields())
        .map(
            field ->
                "\t"
                    + field.name()
                    + " "
                    + field.dataType().sql()
                    + (field.nullable() ? "" : ", required")
                    + Scala.optional(field.getComment()).map(" = "::concat).orElse(""))
        .collect(Collectors.joining("\n"));
  }
}
