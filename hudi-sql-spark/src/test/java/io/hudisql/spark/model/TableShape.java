package io.hudisql.spark.model;

import io.hudisql.spark.testing.TableType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** The table definitions under test. The key is id, the ordering field ts, the partition p. */
enum TableShape {
  KEYLESS(),
  KEYLESS_PARTITIONED(Trait.PARTITIONED),
  KEYED(Trait.KEYED),
  ORDERED_PARTITIONED(Trait.KEYED, Trait.ORDERED, Trait.PARTITIONED),
  BUCKET_PARTITIONED(Trait.KEYED, Trait.BUCKET_INDEX, Trait.PARTITIONED),
  BUCKET_ORDERED(Trait.KEYED, Trait.BUCKET_INDEX, Trait.ORDERED),
  GLOBAL(Trait.KEYED, Trait.GLOBAL_INDEX, Trait.PARTITIONED),
  GLOBAL_ORDERED(Trait.KEYED, Trait.GLOBAL_INDEX, Trait.ORDERED, Trait.PARTITIONED),
  CHANGELOG(Trait.KEYED, Trait.CHANGELOG, Trait.ORDERED, Trait.PARTITIONED),
  CHANGELOG_BUCKET(
      Trait.KEYED, Trait.CHANGELOG, Trait.BUCKET_INDEX, Trait.ORDERED, Trait.PARTITIONED),
  LAID_OUT(Trait.KEYED, Trait.ORDERED, Trait.PARTITIONED, Trait.HIDDEN_PARTITION, Trait.CLUSTERED);

  private enum Trait {
    HIDDEN_PARTITION,
    CLUSTERED,
    KEYED,
    ORDERED,
    PARTITIONED,
    BUCKET_INDEX,
    GLOBAL_INDEX,
    CHANGELOG
  }

  private static final int TS_WIDTH = 8;

  /** So small that a thousand rows make several files, row groups and pages. */
  private static final List<String> TINY_SIZES =
      List.of(
          "'hoodie.parquet.page.size'='256'",
          "'hoodie.parquet.block.size'='4096'",
          "'hoodie.parquet.max.file.size'='24576'");

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Trait> traits;

  TableShape(Trait... traits) {
    this.traits = Set.of(traits);
  }

  boolean isKeyed() {
    return traits.contains(Trait.KEYED);
  }

  boolean isOrdered() {
    return traits.contains(Trait.ORDERED);
  }

  boolean isPartitioned() {
    return traits.contains(Trait.PARTITIONED);
  }

  /** What no two rows of a keyed table may share. */
  List<?> keyOf(Row row) {
    boolean perPartition = isPartitioned() && !traits.contains(Trait.GLOBAL_INDEX);
    return Arrays.asList(row.get("id"), perPartition ? row.get("p") : null);
  }

  /** What the rows have in common that a dynamic overwrite replaces together. */
  List<?> partitionOf(Row row) {
    boolean hidden = traits.contains(Trait.HIDDEN_PARTITION) && row.get("ts") instanceof Number;
    return Arrays.asList(
        row.get("p"),
        hidden ? Math.floorDiv(((Number) row.get("ts")).longValue(), TS_WIDTH) : null);
  }

  String createTable(TableType type) {
    List<String> properties = new ArrayList<>(TINY_SIZES);
    properties.add(type.property());
    if (isKeyed()) {
      properties.add("primaryKey='id'");
    }
    if (isOrdered()) {
      properties.add("orderingFields='ts'");
    }
    if (traits.contains(Trait.BUCKET_INDEX)) {
      properties.add("'hoodie.index.type'='BUCKET', 'hoodie.bucket.index.num.buckets'='2'");
    }
    if (traits.contains(Trait.GLOBAL_INDEX)) {
      properties.add("'hoodie.index.type'='GLOBAL_SIMPLE'");
    }
    if (!isPartitioned()) {
      // Some of the shapes keep the logs of assigned columns under test.
      properties.add("'hoodie.spark.sql.merge.into.partial.updates'='true'");
    }
    if (traits.contains(Trait.CHANGELOG)) {
      properties.add("'hoodie.allow.operation.metadata.field'='true'");
    }
    String hidden =
        traits.contains(Trait.HIDDEN_PARTITION) ? "truncate(" + TS_WIDTH + ", ts), " : "";
    return "CREATE TABLE t (%s) USING hudi%s%s TBLPROPERTIES (%s)"
        .formatted(
            Row.SCHEMA,
            isPartitioned() ? " PARTITIONED BY (" + hidden + "p)" : "",
            traits.contains(Trait.CLUSTERED) ? " CLUSTER BY (ts, id)" : "",
            String.join(", ", properties));
  }
}
