package io.hudisql.spark.format;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.JobNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** What a job calls its table, and the key, partitioning and type that it gives it. */
final class JobLayout {
  private final Map<String, String> asked;
  private final StructType columns;

  JobLayout(JobOptions job, StructType columns) {
    this.asked = TableProperties.normalize(job.settings(columns));
    this.columns = columns;
  }

  /** Fails unless the rows have the columns that these settings name. */
  void checkColumns(String table, String... settings) {
    for (String key : settings) {
      absentAmong(TableProperties.columnList(asked.getOrDefault(key, "")))
          .ifPresent(
              field -> {
                throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(
                    table, "the DataFrame lacks the column " + field + ", which " + key + " names");
              });
    }
  }

  /** The names of table and database that the job gives, where the table records others. */
  Map<String, String> otherNames(TableDefinition table) {
    Map<String, String> names = new HashMap<>(asked);
    names.keySet().retainAll(Arrays.asList(JobNames.TABLE_NAME, JobNames.DATABASE_NAME));
    names.keySet().removeIf(key -> !difference(table, key).isPresent());
    return names;
  }

  /** How the job contradicts the table's key, partitioning or type. */
  Optional<String> difference(TableDefinition table) {
    return Stream.of(
            TableProperties.PRIMARY_KEY, TableProperties.PARTITION_FIELDS, TableProperties.TYPE)
        .map(key -> difference(table, key))
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  Optional<String> difference(TableDefinition table, String key) {
    String value = asked.get(key);
    if (value == null) {
      return Optional.empty();
    }
    // Before version 8, Hudi does not record how each partition field is spelled.
    UnaryOperator<String> untyped = fields -> fields.replaceAll(":\\w+", "");
    return FixedProperties.conflict(table, key, value)
        .filter(actual -> !untyped.apply(actual).equalsIgnoreCase(untyped.apply(value)))
        .map(actual -> String.format("the job has %s '%s', the table '%s'", key, value, actual));
  }

  /** What keeps one commit from giving the table these rows, and only their columns. */
  Optional<String> obstacleToReplacing(TableSchema schema) {
    TableDefinition table = TableDefinition.from(schema.definition());
    List<String> needed = new ArrayList<>(table.keyFields());
    needed.addAll(table.partitionFields());
    needed.addAll(table.orderingFields());
    // Hudi 0.x records its default ordering field, whether or not there is such a column.
    needed.removeIf(field -> !FieldPath.find(schema.columns(), field).isPresent());
    Optional<String> difference = difference(table);
    return difference.isPresent()
        ? difference
        : absentAmong(needed)
            .map(field -> "the DataFrame lacks " + field + ", by which the table keeps its rows");
  }

  private Optional<String> absentAmong(List<String> fields) {
    return fields.stream()
        .filter(field -> !FieldPath.find(columns, field.split(":", -1)[0]).isPresent())
        .findFirst();
  }
}
