package io.hudisql.planner.scan;

import java.util.function.IntBinaryOperator;

/** The least and the greatest outcome among some rows, where false &lt; NULL &lt; true. */
final class Verdict {
  static final Verdict FALSE = new Verdict(0, 0);
  static final Verdict NOT_TRUE = new Verdict(0, 1);
  static final Verdict NULL = new Verdict(1, 1);
  static final Verdict TRUE = new Verdict(2, 2);
  static final Verdict ANY = new Verdict(0, 2);

  private final int least;
  private final int greatest;

  private Verdict(int least, int greatest) {
    this.least = least;
    this.greatest = greatest;
  }

  static Verdict of(boolean always, boolean never) {
    return always ? TRUE : never ? FALSE : ANY;
  }

  boolean mayPass() {
    return greatest == TRUE.greatest;
  }

  boolean allPass() {
    return least == TRUE.least;
  }

  Verdict with(Verdict other, IntBinaryOperator connective) {
    return new Verdict(
        connective.applyAsInt(least, other.least), connective.applyAsInt(greatest, other.greatest));
  }

  Verdict negated() {
    return new Verdict(TRUE.least - greatest, TRUE.least - least);
  }

  /** What follows from two verdicts on the same rows. */
  Verdict narrowed(Verdict other) {
    return new Verdict(Math.max(least, other.least), Math.min(greatest, other.greatest));
  }
}
