package io.hudisql.spark.view.algebra;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** One step of a query. Its plans know their columns by the attributes of {@link #output}. */
abstract class Operator {
  final List<Operator> inputs;
  final List<Attribute> output;

  /** Columns of the output in which few rows agree. Nothing relies on their being unique. */
  final List<Attribute> key;

  Operator(List<Operator> inputs, List<Attribute> output, List<Attribute> key) {
    this.inputs = inputs;
    this.output = output;
    this.key = key;
  }

  /** Its rows. Those that are not wanted may be missing or wrong. */
  abstract LogicalPlan rows(Moment at, Wanted wanted);

  /**
   * These columns of every row that it has gained or lost, and perhaps of others. Only for one that
   * {@link #hasChanged}.
   */
  abstract LogicalPlan touched(Moment now, List<Attribute> needed);

  /**
   * Rows whose last column, {@link Shapes#SIGN}, adds up to just what it has gained and lost. Only
   * for one that {@link #hasChanged} and {@link #canSign}.
   */
  abstract LogicalPlan signed(Moment now);

  boolean hasChanged(Moment now) {
    return inputs.stream().anyMatch(input -> input.hasChanged(now));
  }

  /** The columns that may have new values; nothing if rows may also have come or gone. */
  Optional<List<Attribute>> updated(Moment now) {
    return hasChanged(now) ? Optional.empty() : Optional.of(Collections.emptyList());
  }

  /** The inputs' {@link #updated} columns, unless one is among these, which choose the rows. */
  final Optional<List<Attribute>> updatedBeside(Moment now, List<Attribute> choosing) {
    List<Attribute> all = new ArrayList<>();
    for (Operator input : inputs) {
      Optional<List<Attribute>> own = input.updated(now);
      if (!own.isPresent() || !Shapes.among(own.get(), choosing).isEmpty()) {
        return Optional.empty();
      }
      all.addAll(own.get());
    }
    return Optional.of(all);
  }

  /**
   * About how many bytes of its tables were joined to a row that a far smaller table has lost or
   * changed.
   *
   * @param joined the size of the tables of the widest join that it is part of
   * @param counts whether it reads the small tables' changes, or goes by their commits
   */
  double bytesReached(Moment now, long joined, boolean counts) {
    return inputs.stream().mapToDouble(input -> input.bytesReached(now, joined, counts)).sum();
  }

  boolean canSign(Moment now) {
    return isRepeatable()
        && inputs.stream().allMatch(input -> !input.hasChanged(now) || input.canSign(now));
  }

  /** Whether computing it again on the same versions is sure to give the same rows. */
  boolean isRepeatable() {
    return inputs.stream().allMatch(Operator::isRepeatable);
  }

  /**
   * Whether its rows differ in the {@link #key}, if those of its tables do. Only plans rely on it.
   */
  boolean hasUniqueKey() {
    return !key.isEmpty() && inputs.stream().allMatch(Operator::hasUniqueKey);
  }

  /** This one, and all beneath it. */
  final Stream<Operator> all() {
    return Stream.concat(Stream.of(this), inputs.stream().flatMap(Operator::all));
  }

  /** Whether it brings rows together, by which it costs far more than reading them. */
  boolean gathers() {
    return false;
  }

  final Operator input() {
    return inputs.get(0);
  }
}
