package io.hudisql.table.protocol;

import java.util.Random;

/** One process as a writer of one table: what it remembers of the log between statements. */
public final class Writer {
  final Random random;
  String id;

  /** The newest entry that is known to be decided and published. */
  volatile Proposal last = Proposal.NONE;

  /** Stays the same object for as long as all entries are this writer's. */
  volatile Object streak = new Object();

  /** The slot whose round 0 this writer has used. It gets one proposal there. */
  long spentSlot;

  /** The slot in which the latest proposal may win unseen, or 0. */
  long doubtfulSlot;

  boolean holding;
  boolean mustLook;
  boolean expectsEmpty;
  int filesInLog;

  public Writer(Random random) {
    this.random = random;
    id = Long.toHexString(random.nextLong());
  }

  /** Round 0 of a slot belongs to the author of the entry before it, and needs no promise. */
  boolean hasRoundZero() {
    return last.entry.isBy(id) && spentSlot != last.ballot.slot + 1;
  }

  boolean isLastHolder() {
    return last.entry.isBy(id) && last.entry.holds();
  }
}
