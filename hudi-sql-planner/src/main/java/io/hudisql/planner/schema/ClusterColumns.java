package io.hudisql.planner.schema;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.StructType;

/** The columns of CLUSTER BY. */
public final class ClusterColumns {
  /** A table that is being defined or shown has them as on Spark 4: {@code [["a"],["b","c"]]}. */
  public static final String PROPERTY = "clusteringColumns";

  private static final String CLAUSE = "CLUSTER BY";
  private static final ObjectMapper JSON = new ObjectMapper();

  private ClusterColumns() {}

  public static List<FieldPath> of(TableSchema table) {
    // Another writer may have dropped one.
    return table.definition().clusterFields().stream()
        .map(name -> FieldPath.find(table.columns(), name))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .collect(Collectors.toList());
  }

  /** The value of {@link #PROPERTY}, if the table has any. */
  public static Optional<String> property(TableSchema table) {
    List<List<String>> names =
        of(table).stream().map(FieldPath::parts).collect(Collectors.toList());
    return names.isEmpty() ? Optional.empty() : Optional.of(json(names));
  }

  /** The parts of each name. */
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
    Set<String> found = new LinkedHashSet<>();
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
      if (!found.add(field.storedName())) {
        throw invalid(name, "it is named twice");
      }
    }
    declarations.compute(
        Declarations.CLUSTERING,
        (key, earlier) -> found.isEmpty() ? null : String.join(",", found));
  }

  private static HudiSqlException invalid(String name, String reason) {
    return ErrorClass.HUDI_INVALID_PROPERTY.with(CLAUSE, name, reason);
  }
}
