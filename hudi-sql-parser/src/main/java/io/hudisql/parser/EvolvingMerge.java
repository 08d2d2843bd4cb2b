package io.hudisql.parser;

/** A MERGE that Spark 3.5 can parse once the words WITH SCHEMA EVOLUTION are left out. */
public final class EvolvingMerge implements Statement {
  private final Fragment head;
  private final Fragment tail;

  EvolvingMerge(Fragment head, Fragment tail) {
    this.head = head;
    this.tail = tail;
  }

  /** Up to and including MERGE. */
  public Fragment head() {
    return head;
  }

  /** From INTO on. */
  public Fragment tail() {
    return tail;
  }
}
