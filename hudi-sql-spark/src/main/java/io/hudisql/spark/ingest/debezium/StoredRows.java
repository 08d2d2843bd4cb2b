package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.RowFaults;
import io.hudisql.planner.stage.StagedSource;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.Rejects;
import io.hudisql.spark.ingest.Source;
import io.hudisql.table.error.HudiSqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Completes a batch from the table's own rows, where its events do not say enough. */
final class StoredRows {
  private final SparkSession session;
  private final Intake intake;
  private final ColumnUse use;
  private final String topic;
  private final StructType columns;

  /** The indexes of the columns in the events' keys; none if the batch has no event with a key. */
  final List<Integer> key;

  StoredRows(
      SparkSession session,
      Intake intake,
      Source source,
      String topic,
      StructType columns,
      List<Integer> key) {
    this.session = session;
    this.intake = intake;
    this.use = new ColumnUse(intake.statement(), source);
    this.topic = topic;
    this.columns = columns;
    this.key = key;
  }

  /**
   * The batch's {@linkplain NetRows#result result}, with stored values for its placeholders.
   *
   * @param describes whether a row that stays incomplete says so in its record, and does not fail
   */
  LogicalPlan completing(NetChanges batch, BitSet leftOut, boolean hasDeletes, boolean describes) {
    NetRows net = batch.rows(session);
    Expression record = net.get(EventColumns.RECORD);
    // PostgreSQL's delete has NULL or zero outside its key, which would fail the statement's tests.
    BitSet ofDeletes = new BitSet();
    IntStream.range(0, hasDeletes && use.identifyRows(key) ? columns.length() : 0)
        .filter(i -> use.isTested(i) && use.storedIn(i).isPresent() && !key.contains(i))
        .forEach(ofDeletes::set);
    if (leftOut.isEmpty() && ofDeletes.isEmpty()) {
      return net.result(net.columns(), record, net.plan);
    }

    return QueryPlans.union(
        Arrays.asList(
            net.result(
                net.columns(), record, Plans.filter(Exprs.not(isOpen(net, ofDeletes)), net.plan)),
            completed(batch, leftOut, ofDeletes, describes)));
  }

  private static Expression isOpen(NetRows net, BitSet ofDeletes) {
    return Exprs.or(
        Arrays.asList(
            Exprs.isNotNull(net.lacking()), ofDeletes.isEmpty() ? Exprs.FALSE : isDelete(net)));
  }

  private static Expression isDelete(NetRows net) {
    return Exprs.equal(net.changeType(), Exprs.text("delete"));
  }

  private LogicalPlan completed(
      NetChanges batch, BitSet leftOut, BitSet ofDeletes, boolean describes) {
    NetRows net = batch.rows(session);
    Target table = intake.statement().target().newInstance();
    LogicalPlan rows = Plans.filter(isOpen(net, ofDeletes), net.plan);
    Expression isFound = Exprs.FALSE;
    if (use.identifyRows(key)) {
      rows = withStoredRows(net, rows, table);
      isFound = Exprs.isNotNull(table.slice().withNullability(true));
    }
    List<Expression> values = new ArrayList<>(net.columns());
    Expression record = net.get(EventColumns.RECORD);
    for (int i = 0; i < values.size(); i++) {
      Expression value = values.get(i);
      boolean isStored = use.identifyRows(key) && use.storedIn(i).isPresent();
      Expression lacks = leftOut.get(i) ? hasBit(net.lacking(), i) : Exprs.FALSE;
      Expression isMissing = Exprs.and(lacks, isStored ? Exprs.not(isFound) : Exprs.TRUE);
      if (isStored && (leftOut.get(i) || ofDeletes.get(i))) {
        Expression takes =
            Exprs.or(Arrays.asList(lacks, ofDeletes.get(i) ? isDelete(net) : Exprs.FALSE));
        value = Exprs.ifElse(Exprs.and(takes, isFound), asGiven(table, i), value);
      }
      if (leftOut.get(i)) {
        Expression fails = Exprs.or(Arrays.asList(isMissing, hasBit(net.lost(), i)));
        Expression loss = loss(net, i, isStored, batch.stale.hasOverflowed(), describes);
        if (!describes) {
          // Only where the value is used, so a filter or a choice of columns may pass it by.
          value = Exprs.ifElse(fails, loss, value);
        } else if (use.mayRead(i)) {
          record = Exprs.ifElse(fails, loss, record);
        }
      }
      values.set(i, value);
    }
    return net.result(values, record, rows);
  }

  /** An outer join, which reads only the files that may hold the keys. */
  private LogicalPlan withStoredRows(NetRows net, LogicalPlan rows, Target table) {
    List<Expression> stored = key.stream().map(i -> stored(table, i)).collect(Collectors.toList());
    List<Expression> wanted =
        IntStream.range(0, key.size())
            .mapToObj(i -> cast(Exprs.field(net.storedKey(), i), stored.get(i).dataType()))
            .collect(Collectors.toList());
    StagedSource held =
        new StagedSource(
            new Queries(session),
            rows,
            Plans.output(rows),
            wanted,
            Collections.emptyList(),
            wanted);
    intake.atEnd(held::close);
    List<Expression> mayMatch = new ArrayList<>();
    List<Expression> on = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      mayMatch.add(held.covering(i, stored.get(i), key.size() > 1));
      on.add(Exprs.same(stored.get(i), wanted.get(i)));
    }
    mayMatch.add(held.filter(stored));
    on.add(Exprs.isNotNull(net.storedKey()));
    return Plans.join(
        held.plan(),
        Plans.filter(Exprs.and(mayMatch), intake.scan(table)),
        "left_outer",
        Exprs.and(on));
  }

  private static Expression hasBit(Expression bits, int index) {
    return new Computed(
        Scala.seqOf(bits),
        DataTypes.BooleanType,
        row -> !row.isNullAt(0) && BitSet.valueOf(row.getBinary(0)).get(index));
  }

  /** It fails, or gives the row's record with that failure. */
  private Expression loss(
      NetRows net, int column, boolean isStored, boolean allAreStale, boolean describes) {
    String source = topic;
    String what =
        "it has a placeholder for the large value in column " + columns.fields()[column].name();
    String again = "Have Debezium snapshot the row again, and run this without 'maxRecords'";
    String missing =
        isStored
            ? ", and the table has no row to take that from. " + again
            : ". To take that from the table, the statement must store this column and the events' key unchanged, and that key must be the table's. Or else set REPLICA IDENTITY FULL, and have Debezium snapshot the row again";
    String stale =
        allAreStale
            ? ", and the table's may be outdated, as the events of over "
                + StaleKeys.MOST
                + " rows were rejected. Use RESET POSITION, and read the topic again or from a new snapshot"
            : ", which an earlier event of its row may have changed, and that event was rejected. "
                + again;
    return new Computed(
        Scala.seq(
            Arrays.asList(
                net.get(EventColumns.PARTITION),
                net.get(EventColumns.OFFSET),
                net.get(EventColumns.RECORD),
                hasBit(net.lost(), column))),
        describes ? Rejects.RECORD : columns.fields()[column].dataType(),
        row -> {
          HudiSqlException failure =
              BadEvent.at(
                  source,
                  row.getInt(0),
                  row.getLong(1),
                  what + (isStored && row.getBoolean(3) ? stale : missing));
          if (!describes) {
            throw failure;
          }
          InternalRow record = row.getStruct(2, Rejects.RECORD.length());
          return Rejects.record(
              record.getString(0),
              record.getLong(1),
              record.getString(2),
              RowFaults.reason(failure));
        });
  }

  /** Whether a TRUNCATE can be said as deletes: they would meet their rows. */
  boolean canBeDeleted() {
    return key.isEmpty()
        ? IntStream.range(0, columns.length())
            .anyMatch(i -> use.isMatchedBy(i) && use.storedIn(i).isPresent())
        : use.identifyRows(key);
  }

  /**
   * The changes, and a delete for each stored row whose key is in none of them.
   *
   * @param changes begin as a {@linkplain NetRows#result result} does, and need not have its record
   */
  LogicalPlan withEnded(Truncation truncation, LogicalPlan changes) {
    List<Attribute> given = Plans.output(changes).subList(0, columns.length() + 2);
    Target table = intake.statement().target().newInstance();
    LogicalPlan rows = intake.scan(table);
    if (!key.isEmpty()) {
      List<Expression> on = new ArrayList<>();
      key.forEach(
          i ->
              on.add(
                  Exprs.same(stored(table, i), cast(given.get(i), stored(table, i).dataType()))));
      rows = Plans.join(rows, changes, "left_anti", Exprs.and(on));
    }
    List<Expression> values = new ArrayList<>();
    for (int i = 0; i < columns.length(); i++) {
      boolean isNeeded = use.storedIn(i).isPresent() && (use.isTested(i) || key.contains(i));
      values.add(
          isNeeded ? asGiven(table, i) : Exprs.literal(null, columns.fields()[i].dataType()));
    }
    int order = columns.length() + 1;
    values.add(Exprs.text("delete"));
    values.add(
        use.storedIn(order).isPresent()
            ? cast(stored(table, order), DataTypes.LongType)
            : Exprs.literal(truncation.offset));
    return QueryPlans.union(
        Arrays.asList(NetRows.named(new ArrayList<>(given), changes), NetRows.named(values, rows)));
  }

  private Expression stored(Target table, int column) {
    return table.columns().get(use.storedIn(column).get()).withNullability(true);
  }

  private Expression asGiven(Target table, int column) {
    return cast(stored(table, column), columns.fields()[column].dataType());
  }

  private Expression cast(Expression value, DataType type) {
    return Exprs.cast(value, type, Sessions.conf(session).sessionLocalTimeZone(), true);
  }
}
