package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.RecordIndex;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.keys.Buckets;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.Slice;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** Where conditions list the keys that they want, finds their slices by bucket or record index. */
public final class KeyFilter {
  private static final int MOST_KEYS = 5000;

  private KeyFilter() {}

  /** Prunes by column statistics, and then by key. */
  public static List<Slice> prune(
      Snapshot snapshot, TableSchema schema, List<Slice> candidates, List<Expression> conditions) {
    List<Slice> slices = RangeFilter.prune(snapshot, candidates, conditions);
    TableDefinition table = snapshot.definition();
    boolean bucketed = areInBuckets(snapshot, slices);
    boolean indexed =
        bucketed || table.config().getMetadataPartitions().contains(IndexNames.RECORD);
    if (!indexed || slices.size() < 2 || !table.settings().flag(Setting.DATA_SKIPPING)) {
      return slices;
    }
    return listedKeys(schema, conditions)
        .flatMap(
            keys ->
                bucketed
                    ? Optional.of(inBuckets(snapshot, slices, keys))
                    : RecordIndex.slicesWith(snapshot, slices, keys))
        .orElse(slices);
  }

  /**
   * Whether the bucket index, with its present counts, placed these slices' rows. A later commit
   * that replaces files may have changed the counts.
   */
  static boolean areInBuckets(Snapshot snapshot, List<Slice> slices) {
    return snapshot.definition().settings().bucketIndex()
        && slices.stream().map(Slice::fileId).allMatch(Buckets::isBucketId)
        && snapshot
            .metaClient()
            .getActiveTimeline()
            .getCompletedReplaceTimeline()
            .getInstantsAsStream()
            .allMatch(commit -> snapshot.commits().containsInstant(commit.requestedTime()));
  }

  private static List<Slice> inBuckets(Snapshot snapshot, List<Slice> slices, List<String> keys) {
    Buckets buckets = Buckets.of(snapshot.metaClient(), snapshot.definition()).get();
    Map<Integer, Set<Integer>> wantedByCount = new HashMap<>();
    return slices.stream()
        .filter(
            slice ->
                wantedByCount
                    .computeIfAbsent(
                        buckets.count(slice.partition()),
                        count ->
                            keys.stream()
                                .map(key -> buckets.bucketOf(slice.partition(), key))
                                .collect(Collectors.toSet()))
                    .contains(BucketIdentifier.bucketIdFromFileId(slice.fileId())))
        .collect(Collectors.toList());
  }

  /**
   * Every record key that a row which passes the conditions can have; nothing if they leave it
   * open.
   */
  private static Optional<List<String>> listedKeys(
      TableSchema schema, List<Expression> conditions) {
    List<Object[]> rows = Collections.singletonList(new Object[schema.columns().length()]);
    for (FieldPath field : schema.keys()) {
      // Writers disagree on how to spell the other types.
      boolean oneSpelling =
          field.type() instanceof IntegralType || field.type() instanceof StringType;
      Optional<List<Object>> values =
          conditions.stream()
              .map(condition -> listedValues(condition, field))
              .filter(Optional::isPresent)
              .map(Optional::get)
              .findFirst();
      if (!oneSpelling
          || !values.isPresent()
          || (long) rows.size() * values.get().size() > MOST_KEYS) {
        return Optional.empty();
      }
      rows =
          rows.stream()
              .flatMap(
                  row ->
                      values.get().stream()
                          .map(
                              value -> {
                                Object[] longer = row.clone();
                                longer[field.column()] = value;
                                return longer;
                              }))
              .collect(Collectors.toList());
    }
    List<Object[]> listed = rows;
    return certainEncoder(schema)
        .map(
            encoder ->
                listed.stream()
                    .map(row -> encoder.keyOf(new GenericInternalRow(row), 0))
                    .map(key -> new String(key, StandardCharsets.UTF_8))
                    .collect(Collectors.toList()));
  }

  /** Nothing unless the table's properties alone say how its columns spell a key. */
  static Optional<KeyEncoder> certainEncoder(TableSchema schema) {
    AtomicBoolean spellingUnknown = new AtomicBoolean(schema.keys().isEmpty());
    KeyEncoder encoder =
        new KeyEncoder(
            schema,
            () -> {
              spellingUnknown.set(true);
              return Optional.empty();
            });
    return spellingUnknown.get() || !encoder.isPlain() ? Optional.empty() : Optional.of(encoder);
  }

  private static Optional<List<Object>> listedValues(Expression condition, FieldPath field) {
    List<Expression> parts = Scala.list(condition.children());
    boolean lists =
        condition instanceof InSet || condition instanceof In || condition instanceof EqualTo;
    if (!lists
        || !(parts.get(0) instanceof Attribute)
        || !((Attribute) parts.get(0)).name().equals(field.name())
        || !parts.stream().skip(1).allMatch(Literal.class::isInstance)) {
      return Optional.empty();
    }
    List<Object> values =
        condition instanceof InSet
            ? Scala.list(((InSet) condition).hset().toSeq())
            : parts.stream()
                .skip(1)
                .map(literal -> ((Literal) literal).value())
                .collect(Collectors.toList());
    return values.stream().anyMatch(value -> value == null || value.equals(UTF8String.EMPTY_UTF8))
        ? Optional.empty()
        : Optional.of(values);
  }
}
