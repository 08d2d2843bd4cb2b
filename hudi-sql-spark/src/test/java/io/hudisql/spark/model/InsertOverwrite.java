package io.hudisql.spark.model;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** INSERT OVERWRITE: empties some partitions, then inserts as usual. */
record InsertOverwrite(Scope scope, List<Row> source) implements Statement {
  enum Scope {
    WHOLE_TABLE,
    /** Named in a PARTITION clause. All of the source's rows must belong to it. */
    ONE_PARTITION,
    PARTITIONS_OF_THE_SOURCE
  }

  @Override
  public List<String> settings() {
    String mode = scope == Scope.PARTITIONS_OF_THE_SOURCE ? "dynamic" : "static";
    return List.of("SET spark.sql.sources.partitionOverwriteMode=" + mode);
  }

  @Override
  public String sql() {
    if (scope != Scope.ONE_PARTITION) {
      return "INSERT OVERWRITE t " + Row.query(source);
    }
    List<String> dataColumns = Row.COLUMNS.stream().filter(name -> !name.equals("p")).toList();
    return "INSERT OVERWRITE t PARTITION (p = %s) SELECT %s FROM (%s)"
        .formatted(
            Expression.literal(source.get(0).get("p")).sql(),
            String.join(", ", dataColumns),
            Row.query(source));
  }

  @Override
  public void apply(TableShape shape, List<Row> stored, Outcome outcome) {
    Set<@Nullable Object> partitions = new HashSet<>();
    Function<Row, @Nullable Object> partition =
        scope == Scope.ONE_PARTITION ? row -> row.get("p") : shape::partitionOf;
    source.forEach(row -> partitions.add(partition.apply(row)));
    List<Row> kept =
        stored.stream()
            .filter(row -> scope != Scope.WHOLE_TABLE && !partitions.contains(partition.apply(row)))
            .toList();
    outcome.overwrites = true;
    new Insert(source).apply(shape, kept, outcome);
  }
}
