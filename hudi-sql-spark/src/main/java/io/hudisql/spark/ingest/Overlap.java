package io.hudisql.spark.ingest;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.xxhash64;

import com.fasterxml.jackson.core.type.TypeReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The highest rows that have been taken from a database, as hashes. They are read again each time,
 * since a transaction that commits late puts its rows among them.
 */
final class Overlap {
  /** For the hash of each value of the rising column, the hashes of its rows. */
  static final TypeReference<TreeMap<Long, List<Long>>> STORED =
      new TypeReference<TreeMap<Long, List<Long>>>() {};

  /** Columns of {@link #lateAmong}: the row, and how many with its value were taken before. */
  static final String ROW = "row";

  static final String TAKEN = "taken";

  private static final String VALUE = "value";
  private static final String HASH = "hash";
  private static final String ALIKE = "alike";
  private static final long SPARKS_SEED = 42;

  private final Map<Long, List<Long>> taken;

  Overlap(Map<Long, List<Long>> taken) {
    this.taken = taken;
  }

  void add(String plainValue, long rowHash) {
    long value = XXH64.hashUTF8String(UTF8String.fromString(plainValue), SPARKS_SEED);
    taken.computeIfAbsent(value, unused -> new ArrayList<>()).add(rowHash);
  }

  Map<Long, List<Long>> stored() {
    taken.values().forEach(Collections::sort);
    return taken;
  }

  /** JSON tells which of the values are NULL, and Spark's hash does not. */
  static Column rowHash(JdbcTable table) {
    return xxhash64(to_json(table.wholeRow(), Collections.singletonMap("timeZone", "UTC")));
  }

  /**
   * Those of the rows that have not been taken. A row that was only updated is not among them,
   * unless its value has gained a row too.
   *
   * @param changeIsNew says of which rows any change is a new state
   */
  Dataset<Row> lateAmong(
      SparkSession session, Dataset<Row> rows, JdbcTable table, Column changeIsNew) {
    List<Row> values = new ArrayList<>();
    List<Row> hashes = new ArrayList<>();
    taken.forEach(
        (value, ofValue) -> {
          values.add(RowFactory.create(value, (long) ofValue.size()));
          ofValue.stream()
              .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
              .forEach((hash, alike) -> hashes.add(RowFactory.create(value, hash, alike)));
        });
    return rows.select(
            table.wholeRow().as(ROW),
            xxhash64(table.risingAsText()).as(VALUE),
            rowHash(table).as(HASH),
            changeIsNew.as("changes"))
        .withColumn("present", count(lit(1)).over(Window.partitionBy(VALUE)))
        .withColumn("occurrence", row_number().over(Window.partitionBy(VALUE, HASH).orderBy(HASH)))
        .join(local(session, values, VALUE, TAKEN), new String[] {VALUE}, "left")
        .join(local(session, hashes, VALUE, HASH, ALIKE), new String[] {VALUE, HASH}, "left")
        .withColumn(TAKEN, coalesce(col(TAKEN), lit(0)))
        .where(col("present").gt(col(TAKEN)).or(col("changes")))
        .where(col("occurrence").gt(coalesce(col(ALIKE), lit(0))))
        .select(ROW, TAKEN);
  }

  private static Dataset<Row> local(SparkSession session, List<Row> rows, String... columns) {
    return broadcast(
        session.createDataFrame(
            rows, StructType.fromDDL(String.join(" BIGINT, ", columns) + " BIGINT")));
  }
}
