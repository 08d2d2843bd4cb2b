package io.hudisql.planner.schema;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.StructType;

/** The columns of CLUSTER BY. They are stored as Spark 4 spells them: {@code [["a"],["b","c"]]}. */
public final class ClusterColumns {
  /** The property by which a table that is being defined or shown has them. */
  public static final String PROPERTY = "clusteringColumns";

  private static final String CLAUSE = "CLUSTER BY";
  private static final ObjectMapper JSON = new ObjectMapper();

  private ClusterColumns() {}

  public static List<FieldPath> of(TableSchema table) {
    // Another writer may have dropped one.
    return names(table.definition()).stream()
        .map(name -> FieldPath.find(table.columns(), name))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .collect(Collectors.toList());
  }

  /** The parts of each name. */
  public static List<List<String>> names(Definition table) {
    return table
        .settings()
        .text(Declarations.CLUSTERING)
        .map(ClusterColumns::parse)
        .orElseGet(ArrayList::new);
  }

  public static List<List<String>> parse(String json) {
    try {
      return Arrays.stream(JSON.readValue(json, String[][].class))
          .map(Arrays::asList)
          .collect(Collectors.toList());
    } catch (IOException | NullPointerException malformed) {
      throw ErrorClass.HUDI_INVALID_PROPERTY.with(PROPERTY, json, "use " + CLAUSE);
    }
  }

  public static String json(List<List<String>> names) {
    return JSON.valueToTree(names).toString();
  }

  /**
   * Checks the names, and makes them the ones among {@code declarations}, spelled as the columns
   * are.
   */
  public static void declare(
      Map<String, String> declarations,
      List<List<String>> names,
      StructType columns,
      List<String> partitions,
      Settings settings) {
    Map<String, List<String>> found = new LinkedHashMap<>();
    for (List<String> parts : names) {
      String name = String.join(".", parts);
      FieldPath field = FieldPath.find(columns, parts).orElse(null);
      if (field == null) {
        throw invalid(
            name, "there is no such column among " + Arrays.toString(columns.fieldNames()));
      }
      if (!StorableTypes.isScalar(field.type())) {
        throw invalid(name, "a column of type " + field.type().sql() + " cannot serve there");
      }
      if (partitions.stream().anyMatch(field.storedName()::equalsIgnoreCase)) {
        throw invalid(name, "it is a partition column, and so the same throughout a file");
      }
      if (settings.bucketIndex()) {
        throw invalid(name, "the table's bucket index decides which file holds a row");
      }
      if (found.put(field.storedName(), field.parts()) != null) {
        throw invalid(name, "it is named twice");
      }
    }
    declarations.compute(
        Declarations.CLUSTERING,
        (key, earlier) -> found.isEmpty() ? null : json(new ArrayList<>(found.values())));
  }

  private static HudiSqlException invalid(String name, String reason) {
    return ErrorClass.HUDI_INVALID_PROPERTY.with(CLAUSE, name, reason);
  }
}
