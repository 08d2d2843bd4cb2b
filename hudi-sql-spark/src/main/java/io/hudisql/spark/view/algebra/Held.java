package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.stage.StagedSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Rows that are kept on executors, and some values of theirs, by which other rows are chosen. */
final class Held implements AutoCloseable {
  private final List<Attribute> columns;
  private final List<Attribute> stored;
  private final StagedSource staged;

  /** Which of the values can choose rows, and the stored column of each. */
  private final List<Integer> places = new ArrayList<>();

  private final List<Attribute> values = new ArrayList<>();
  private final Expression hashes;

  Held(SparkSession session, Queries queries, LogicalPlan rows, List<? extends Expression> given) {
    columns = Plans.output(rows);
    List<Expression> all = new ArrayList<>(columns);
    List<Integer> ordinals = new ArrayList<>();
    for (int place = 0; place < given.size(); place++) {
      Expression value = given.get(place);
      if (Shapes.isExact(value.dataType())) {
        int known = value instanceof Attribute ? Shapes.indexOf((Attribute) value, columns) : -1;
        places.add(place);
        ordinals.add(known < 0 ? all.size() : known);
        if (known < 0) {
          all.add(value);
        }
      }
    }
    LogicalPlan query = analysed(session, all, rows);
    stored = Plans.output(query);
    ordinals.forEach(ordinal -> values.add(stored.get(ordinal)));
    List<Expression> judged = new ArrayList<>(values);
    staged = new StagedSource(queries, query, stored, judged, Collections.emptyList(), judged);
    hashes = judged.isEmpty() ? Exprs.TRUE : staged.filter(judged);
  }

  static LogicalPlan analysed(
      SparkSession session, List<? extends Expression> values, LogicalPlan rows) {
    List<Alias> named =
        values.stream()
            .map(
                value ->
                    Exprs.alias(
                        value, value instanceof Attribute ? ((Attribute) value).name() : "value"))
            .collect(Collectors.toList());
    return Plans.prepare(session, Plans.project(named, rows)).analyzed();
  }

  /** Under the attributes that they came with. */
  LogicalPlan rows() {
    return Shapes.as(staged.plan(), columns);
  }

  /** Each has its columns, and then some others. */
  JavaRDD<InternalRow> inOneTask() {
    return staged.rowsInOneTask();
  }

  long bytes() {
    return staged.bytes();
  }

  long rowCount() {
    return staged.rowCount();
  }

  /** The rows in which these, one for each of the values, are as in some held row. */
  Wanted wanting(List<? extends Expression> others) {
    Map<Integer, Expression> equated = new TreeMap<>();
    places.forEach(place -> equated.put(equated.size(), others.get(place)));
    return new Wanted(this, equated);
  }

  Expression covering(Map<Integer, Expression> equated) {
    List<Expression> conditions = new ArrayList<>();
    equated.forEach((value, other) -> conditions.add(staged.covering(value, other, true)));
    return Exprs.and(conditions);
  }

  /** A condition that few other rows pass. It takes all the values, and not too many rows. */
  Optional<Expression> sieve(Map<Integer, Expression> equated) {
    return equated.size() < values.size() || hashes.equals(Exprs.TRUE)
        ? Optional.empty()
        : Optional.of(Shapes.substituted(hashes, values, new ArrayList<>(equated.values())));
  }

  LogicalPlan matching(LogicalPlan rows, Map<Integer, Expression> equated) {
    List<Alias> own = new ArrayList<>();
    List<Expression> same = new ArrayList<>();
    equated.forEach(
        (value, other) -> {
          own.add(Exprs.alias(values.get(value), "wanted"));
          same.add(Exprs.same(other, own.get(same.size()).toAttribute()));
        });
    return Plans.join(rows, Plans.project(own, staged.plan()), "left_semi", Exprs.and(same));
  }

  @Override
  public void close() {
    staged.close();
  }
}
