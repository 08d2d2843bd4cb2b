package io.hudisql.spark.ingest;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.stage.Producer;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.StagedSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.roaringbitmap.longlong.Roaring64NavigableMap;
import scala.Tuple2;

/** The records of one attempt's sources, held on executors, and which of them are rejected. */
final class HeldRecords implements AutoCloseable {
  /** The column by which a row names the records that it is made of. */
  static final StructField TAG =
      DataTypes.createStructField(
          "_hudi_sql_records", DataTypes.createArrayType(DataTypes.LongType, false), true);

  /** A record's id has the number of its source above the bits of Spark's row id. */
  private static final int SOURCE_SHIFT = 56;

  private static final long REJECTS_PER_TASK = 500_000;

  private final SparkSession session;
  private final Roaring64NavigableMap rejected = new Roaring64NavigableMap();

  /** Those that an earlier load has read, and has set aside if they were bad. */
  private final Roaring64NavigableMap repeated = new Roaring64NavigableMap();

  private final List<StagedSource> staged = new ArrayList<>();

  /** By id, the fields of a {@link Rejects#RECORD} as text: a record's own, or just its error. */
  private final List<JavaPairRDD<Long, String[]>> parts = new ArrayList<>();

  HeldRecords(SparkSession session) {
    this.session = session;
  }

  /**
   * Reads a source's records, and rejects those that have an error. Whenever the returned plan
   * runs, it gives those that are not rejected by then.
   *
   * @param inFiles whether {@code input_file_name()} is to give each row's file
   * @param firstNewLines for the files whose earlier records are read again
   */
  LogicalPlan add(LogicalPlan records, boolean inFiles, Map<String, Long> firstNewLines) {
    List<Attribute> columns = Plans.output(records);
    int record = columns.size() - 1;
    long source = (long) staged.size() << SOURCE_SHIFT;
    StagedSource held = stage(records);
    Roaring64NavigableMap ids = rejected;
    collect(held, source, row -> !recordOf(row, record).isNullAt(Rejects.ERROR), rejected);
    if (!firstNewLines.isEmpty()) {
      collect(held, source, row -> isBefore(recordOf(row, record), firstNewLines), repeated);
    }
    parts.add(
        held.rows()
            .filter(row -> ids.contains(idOf(row, source)))
            .mapToPair(row -> new Tuple2<>(idOf(row, source), texts(recordOf(row, record)))));
    JavaRDD<InternalRow> accepted =
        Jobs.map(held.rows(), (task, rows) -> tagged(rows, ids, source, inFiles ? record : -1));
    List<Attribute> data =
        columns.stream().limit(record).map(Attribute::newInstance).collect(Collectors.toList());
    List<Attribute> output = new ArrayList<>(data);
    output.add(0, Exprs.attribute(TAG));
    return Plans.project(data, Constructors.LINE.ofRows(session, output, accepted, held.bytes()));
  }

  /**
   * @param record the ordinal of the record whose file a row is to have, or -1
   */
  private static Iterator<InternalRow> tagged(
      Iterator<InternalRow> rows, Roaring64NavigableMap rejected, long source, int record) {
    InternalRow tag = new GenericInternalRow(1);
    JoinedRow joined = new JoinedRow();
    UTF8String[] file = {UTF8String.EMPTY_UTF8};
    return Producer.of(
        () -> {
          while (rows.hasNext()) {
            InternalRow row = rows.next();
            long id = idOf(row, source);
            if (rejected.contains(id)) {
              continue;
            }
            if (record >= 0 && !file[0].equals(recordOf(row, record).getUTF8String(Rejects.FILE))) {
              file[0] = recordOf(row, record).getUTF8String(Rejects.FILE).copy();
              InputFileBlockHolder.set(new Path(file[0].toString()).toUri().toString(), 0, -1);
            }
            tag.update(0, new GenericArrayData(new Object[] {id}));
            return joined.apply(tag, row);
          }
          return null;
        });
  }

  /**
   * Rejects the records that a query names.
   *
   * @param culprits rows of a {@link #TAG} and a reason
   */
  void reject(LogicalPlan culprits) {
    StagedSource held = stage(culprits);
    if (held.rowCount() == 0) {
      return;
    }
    parts.add(
        held.rows()
            .flatMapToPair(
                row -> {
                  String[] reason = new String[Rejects.RECORD.length()];
                  reason[Rejects.ERROR] = row.getString(1);
                  return Arrays.stream(idsIn(row))
                      .mapToObj(id -> new Tuple2<>(id, reason))
                      .iterator();
                }));
    collect(held, HeldRecords::idsIn, rejected);
  }

  private interface Blame extends Serializable {
    long[] of(InternalRow row);
  }

  private interface Choice extends Serializable {
    boolean takes(InternalRow row);
  }

  private static void collect(
      StagedSource held, long source, Choice choice, Roaring64NavigableMap into) {
    collect(held, row -> choice.takes(row) ? new long[] {idOf(row, source)} : new long[0], into);
  }

  private static void collect(StagedSource held, Blame blame, Roaring64NavigableMap into) {
    Jobs.collect(
            Jobs.map(
                held.rows(),
                (task, rows) -> {
                  Roaring64NavigableMap ids = new Roaring64NavigableMap();
                  rows.forEachRemaining(row -> ids.add(blame.of(row)));
                  return Collections.singleton(ids).iterator();
                }))
        .forEach(into::or);
  }

  private static boolean isBefore(InternalRow record, Map<String, Long> lines) {
    return record.getLong(Rejects.LINE) < lines.getOrDefault(record.getString(Rejects.FILE), 0L);
  }

  private StagedSource stage(LogicalPlan rows) {
    StagedSource held = new StagedSource(new Queries(session), rows, Plans.output(rows));
    staged.add(held);
    return held;
  }

  long count() {
    return rejected.getLongCardinality();
  }

  /** Without those that an earlier load has read. */
  long newCount() {
    Roaring64NavigableMap ids = new Roaring64NavigableMap();
    ids.or(rejected);
    ids.andNot(repeated);
    return ids.getLongCardinality();
  }

  /** For each of {@link #newCount}, the text of the fields of its {@link Rejects#RECORD}. */
  JavaRDD<String[]> newRejects() {
    Roaring64NavigableMap known = repeated;
    return rejects().filter(record -> !known.contains(record._1())).values();
  }

  private JavaPairRDD<Long, String[]> rejects() {
    return parts.stream()
        .reduce(JavaPairRDD::union)
        .get()
        .reduceByKey(HeldRecords::completed, (int) (count() / REJECTS_PER_TASK + 1));
  }

  /** By file, the lines of those that have one. */
  Map<String, Roaring64NavigableMap> rejectedLines() {
    Map<String, Roaring64NavigableMap> all = new HashMap<>();
    Jobs.collect(
            Jobs.map(
                rejects().values(),
                (task, records) -> Collections.singleton(linesOf(records)).iterator()))
        .forEach(
            part ->
                part.forEach(
                    (file, lines) ->
                        all.computeIfAbsent(file, none -> new Roaring64NavigableMap()).or(lines)));
    return all;
  }

  private static Map<String, Roaring64NavigableMap> linesOf(Iterator<String[]> records) {
    Map<String, Roaring64NavigableMap> lines = new HashMap<>();
    records.forEachRemaining(
        record -> {
          if (record[Rejects.LINE] != null) {
            lines
                .computeIfAbsent(record[Rejects.FILE], none -> new Roaring64NavigableMap())
                .addLong(Long.parseLong(record[Rejects.LINE]));
          }
        });
    return lines;
  }

  private static String[] completed(String[] one, String[] other) {
    String[] both = new String[one.length];
    Arrays.setAll(both, field -> one[field] == null ? other[field] : one[field]);
    return both;
  }

  private static long idOf(InternalRow staged, long source) {
    return source | staged.getLong(staged.numFields() - 1);
  }

  /** None for a row that comes from elsewhere. */
  private static long[] idsIn(InternalRow culprit) {
    return culprit.isNullAt(0) ? new long[0] : culprit.getArray(0).toLongArray();
  }

  private static InternalRow recordOf(InternalRow staged, int ordinal) {
    return staged.getStruct(ordinal, Rejects.RECORD.length());
  }

  private static String[] texts(InternalRow record) {
    String[] texts = new String[record.numFields()];
    Arrays.setAll(
        texts,
        field ->
            Objects.toString(record.get(field, Rejects.RECORD.fields()[field].dataType()), null));
    return texts;
  }

  @Override
  public void close() {
    staged.forEach(StagedSource::close);
  }
}
