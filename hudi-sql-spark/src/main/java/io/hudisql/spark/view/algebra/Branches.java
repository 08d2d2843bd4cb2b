package io.hudisql.spark.view.algebra;

import io.hudisql.planner.compat.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** UNION ALL. A row's key is its branch's number and its key there. */
final class Branches extends Operator {
  private Branches(List<Operator> inputs, List<Attribute> output, List<Attribute> key) {
    super(inputs, output, key);
  }

  /**
   * @param columns for each branch, its attributes for the output
   */
  static Branches of(
      List<Attribute> output, List<Operator> branches, List<List<Attribute>> columns) {
    boolean keyed = branches.stream().anyMatch(branch -> !branch.key.isEmpty());
    List<Operator> aligned = new ArrayList<>();
    for (Operator branch : branches) {
      List<NamedExpression> values = new ArrayList<>(columns.get(aligned.size()));
      if (keyed) {
        values.add(Exprs.alias(Exprs.integer(aligned.size()), "branch"));
      }
      for (Operator owner : branches) {
        for (Attribute part : owner.key) {
          values.add(Exprs.alias(owner == branch ? part : Shapes.nullLike(part), part.name()));
        }
      }
      // A branch may give one of its columns twice, where the others give two.
      values.replaceAll(value -> Exprs.alias(Shapes.valueOf(value), value.name()));
      aligned.add(new Projection(values, branch, Collections.emptyList()));
    }
    List<Attribute> key =
        aligned.get(0).output.stream()
            .skip(output.size())
            .map(part -> Exprs.attribute(part.name(), part.dataType().asNullable(), true))
            .collect(Collectors.toList());
    List<Attribute> all = new ArrayList<>(output);
    all.addAll(key);
    return new Branches(aligned, all, key);
  }

  private LogicalPlan united(
      List<Attribute> columns, Stream<Operator> branches, Function<Operator, LogicalPlan> rows) {
    return Shapes.as(Shapes.union(branches.map(rows).collect(Collectors.toList())), columns);
  }

  private Stream<Operator> changed(Moment now) {
    return inputs.stream().filter(branch -> branch.hasChanged(now));
  }

  @Override
  LogicalPlan rows(Moment at, Wanted wanted) {
    return united(
        output,
        inputs.stream(),
        branch -> branch.rows(at, wanted.substituted(output, branch.output)));
  }

  @Override
  LogicalPlan touched(Moment now, List<Attribute> needed) {
    return united(
        needed,
        changed(now),
        branch ->
            branch.touched(
                now,
                needed.stream()
                    .map(column -> branch.output.get(Shapes.indexOf(column, output)))
                    .collect(Collectors.toList())));
  }

  @Override
  LogicalPlan signed(Moment now) {
    return united(Shapes.withSign(output), changed(now), branch -> branch.signed(now));
  }

  /** Each branch has its share of a join's rows. */
  @Override
  double bytesReached(Moment now, long joined, boolean counts) {
    double perByte = (double) joined / Math.max(1, now.bytesOf(this));
    return inputs.stream()
        .mapToDouble(
            branch -> branch.bytesReached(now, (long) (perByte * now.bytesOf(branch)), counts))
        .sum();
  }

  @Override
  Optional<List<Attribute>> updated(Moment now) {
    return updatedBeside(now, Collections.emptyList())
        .map(
            own ->
                IntStream.range(0, output.size())
                    .filter(
                        place ->
                            inputs.stream()
                                .anyMatch(branch -> Exprs.isAmong(branch.output.get(place), own)))
                    .mapToObj(output::get)
                    .collect(Collectors.toList()));
  }
}
