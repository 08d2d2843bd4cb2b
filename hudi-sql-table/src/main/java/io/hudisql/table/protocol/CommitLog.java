package io.hudisql.table.protocol;

import java.io.IOException;
import java.util.Collections;

/**
 * Puts the changes to a table in one order. A writer proposes an entry for the next slot, on the
 * table as the last entry left it. Once decided, the entry is published by its author or by whoever
 * comes next, and only then is the next slot opened.
 *
 * <p>Time decides only how long a writer waits for another. One thread at a time uses a log.
 */
public final class CommitLog {
  /** In {@link Store#LOG}: the holder writes it again and again. */
  public static final String SIGN_OF_LIFE = "holder";

  /** How long a writer in the middle of one entry may be silent before others go on. */
  private static final long ENTRY_PATIENCE_MILLIS = 2_000;

  private static final int LONGEST_PAUSE_MILLIS = 250;
  private static final int RECOVERIES = 2;
  private static final int MANY_FILES = 100;

  private final Store store;
  private final Writer me;
  private final Slots slots;
  private final long holderPatienceMillis;

  /**
   * The log as one writer uses it.
   *
   * @param holderPatienceMillis how long a holder may be silent before this writer goes on
   */
  public CommitLog(Store store, Writer me, long holderPatienceMillis) {
    this.holderPatienceMillis = holderPatienceMillis;
    this.store = store;
    this.me = me;
    this.slots = new Slots(store, me);
  }

  /** Makes an entry for the table as it is. It is asked again each time another writer is first. */
  public interface Proposer {
    /**
     * A new entry.
     *
     * @param undisturbed whether the entry can win only if the last one was this writer's too
     */
    Entry propose(boolean undisturbed) throws IOException;
  }

  /**
   * Returns once an entry of the proposer's is decided and published. After any failure but {@link
   * Undecided}, none of them ever will be.
   *
   * @return false if another writer held the table until the deadline
   */
  public boolean append(Proposer proposer, long deadline) throws IOException {
    return append(proposer, me.holding, deadline);
  }

  /**
   * Makes the next entry start with a listing, unless this is the last file that the writer knows.
   * Without one it would waste a proposal, or leave it in another table at the same place.
   */
  public void expectLast(String path) {
    me.mustLook |= !path.equals(lastPath());
  }

  /** Lets the next entry go for the first slot without a listing. It may lose, as any can. */
  public void expectEmpty() {
    me.mustLook = false;
    me.expectsEmpty = true;
  }

  /** A hint that this writer will append soon. */
  public void expectEntry() throws IOException {
    if (me.hasRoundZero()) {
      store.expect(
          Collections.singleton(new Ballot(me.last.ballot.slot + 1, 0, me.id, true).path()));
    }
  }

  public String lastPath() {
    return me.last.ballot.path();
  }

  private boolean append(Proposer proposer, boolean holds, long deadline) throws IOException {
    Wait wait = new Wait(deadline);
    while (true) {
      long slot = me.last.ballot.slot + 1;
      int round = 0;
      if (me.expectsEmpty) {
        me.expectsEmpty = false;
        round = 1;
      } else if (me.mustLook || !me.hasRoundZero()) {
        Listing listing = catchUp(wait);
        if (wait.isOver) {
          return false;
        }
        slot = Math.max(me.last.ballot.slot + 1, listing.slot());
        round = me.hasRoundZero() && listing.isLedBy(me.last.ballot) ? 0 : listing.nextRound(slot);
        me.mustLook = false;
      }
      if (me.holding && !me.isLastHolder()) {
        throw new HoldLost();
      }
      store.expect(Collections.singleton(new Ballot(slot, round, me.id, round == 0).path()));
      Entry entry = proposer.propose(round == 0).upTo(latestTime()).signed(me.id, holds);
      if (decide(slot, round, entry)) {
        return true;
      }
      wait.pause();
    }
  }

  private boolean decide(long slot, int round, Entry entry) throws IOException {
    me.doubtfulSlot = 0;
    try {
      if (slots.runRound(slot, round, entry)) {
        return true;
      }
    } catch (Listing.Outdated movedOn) {
      return false;
    } catch (IOException | RuntimeException | Error failure) {
      if (!hasWonUnseen(entry, failure)) {
        throw failure;
      }
      return true;
    }
    return hasWonUnseen(entry, new IOException("Another writer came in between"));
  }

  /**
   * A proposal that was sent may have been carried on by a rival, or may yet arrive. So its slot is
   * closed first, one way or the other, and then the table says who won.
   */
  private boolean hasWonUnseen(Entry entry, Throwable reason) throws IOException {
    long slot = me.doubtfulSlot;
    if (slot == 0) {
      return false;
    }
    // A cancelled statement must learn its outcome too, and an interrupt would stop its requests.
    boolean interrupted = false;
    try {
      for (int tries = 0; ; tries++) {
        interrupted |= Thread.interrupted();
        try {
          close(slot);
          return entry.hasWon(store);
        } catch (IOException | RuntimeException | Error failure) {
          if (tries == RECOVERIES) {
            throw new Undecided(reason, failure);
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void close(long slot) throws IOException {
    Wait wait = new Wait(Long.MAX_VALUE);
    while (true) {
      Listing listing = slots.list();
      try {
        if (listing.slot() > slot) {
          return;
        }
        if (learn(listing, listing.highest(me.last), wait)) {
          if (me.last.ballot.slot >= slot || me.last.ballot.slot < slot - 1) {
            return;
          }
          Entry filler = new Entry().upTo(latestTime()).signed(me.id, me.holding);
          slots.runRound(slot, listing.nextRound(slot), filler);
        }
      } catch (Listing.Outdated movedOn) {
        continue;
      }
      wait.pause();
    }
  }

  /** Waits until the last entry is published and nobody else holds the table. */
  private Listing catchUp(Wait wait) throws IOException {
    Proposal highest = me.last;
    while (true) {
      Listing listing = slots.list();
      try {
        highest = listing.highest(highest);
        if (me.holding && isHeldByAnother(highest)) {
          throw new HoldLost();
        }
        if (isHolderAlive(listing, highest, wait)) {
          wait.isOver = store.millis() >= wait.deadline;
          if (wait.isOver) {
            return listing;
          }
        } else if (learn(listing, highest, wait)) {
          return listing;
        }
      } catch (Listing.Outdated movedOn) {
        continue;
      }
      wait.pause();
    }
  }

  private boolean isHeldByAnother(Proposal highest) {
    return highest.entry.holds() && !highest.entry.isBy(me.id);
  }

  private boolean isHolderAlive(Listing listing, Proposal highest, Wait wait) {
    return isHeldByAnother(highest)
        && wait.holder.stillMillis(highest.ballot.slot + "/" + listing.holdersSign())
            < holderPatienceMillis;
  }

  /** Waits until no living writer holds the table, and writes nothing. */
  public void awaitRelease() throws IOException {
    Wait wait = new Wait(Long.MAX_VALUE);
    Proposal highest = me.last;
    while (true) {
      Listing listing = slots.list();
      try {
        highest = listing.highest(highest);
      } catch (Listing.Outdated movedOn) {
        continue;
      }
      if (!isHolderAlive(listing, highest, wait)) {
        return;
      }
      wait.pause();
    }
  }

  /**
   * Takes a step towards knowing the last entry as published.
   *
   * @return whether that is done, and no rival is busy with the next slot
   */
  private boolean learn(Listing listing, Proposal highest, Wait wait) throws IOException {
    boolean patient =
        !listing.isLedBy(me.id) && wait.rival.stillMillis(listing.leader()) < ENTRY_PATIENCE_MILLIS;
    long slot = highest.ballot.slot;
    if (listing.slot() > slot) {
      slots.settle(highest);
      return !patient;
    }
    if (slot == 0 || highest.ballot.equals(me.last.ballot)) {
      slots.settle(highest);
      return true;
    }
    // Whoever promises after this second listing will find the proposal, so it is decided.
    if (listing.isLedBy(highest.ballot) && slots.list().isLedBy(highest.ballot)) {
      if (slots.isSpent(highest.entry)) {
        slots.settle(highest);
        return true;
      }
      if (!patient) {
        slots.finish(highest, listing);
      }
    } else if (!patient) {
      slots.runRound(slot, listing.nextRound(slot), null);
    }
    return false;
  }

  /**
   * Asks other writers to wait until {@link #release}. If they lose patience and go on, each later
   * call here fails with {@link HoldLost}.
   *
   * @param first makes the entry with which the hold begins
   */
  public boolean hold(Proposer first, long deadline) throws IOException {
    me.holding = append(first, true, deadline);
    return me.holding;
  }

  /** Whatever this writer has read so far, it read before any other writer took over. */
  public void confirmHold() throws IOException {
    if (!me.isLastHolder() || !slots.list().isLedBy(me.last.ballot)) {
      append(undisturbed -> new Entry(), Long.MAX_VALUE);
    }
  }

  public void release() throws IOException {
    try {
      if (me.holding) {
        append(undisturbed -> new Entry(), false, Long.MAX_VALUE);
      }
    } catch (HoldLost alreadyOver) {
      return;
    } finally {
      me.holding = false;
    }
  }

  /** Stops acting as the holder. Others learn of it by this writer's next entry. */
  public void letGo() {
    me.holding = false;
  }

  /** Makes that entry, unless there has been one since, or another writer holds the table. */
  public void announceLetGo() throws IOException {
    if (!me.holding && me.isLastHolder()) {
      append(undisturbed -> new Entry(), store.millis());
    }
  }

  /** Starts afresh as another writer, for a table that is gone or is yet to come. */
  public void forget() {
    me.holding = false;
    me.last = Proposal.NONE;
    me.streak = new Object();
    me.spentSlot = 0;
    me.id = Long.toHexString(me.random.nextLong());
  }

  /** Deletes the files of all entries before the last. Any thread may call this at any time. */
  public void sweep() throws IOException {
    Ballot last = me.last.ballot;
    if (last.slot > 1) {
      Listing listing = new Listing(store);
      // Otherwise another writer has swept, or this is the log of another table at the same place.
      if (listing.has(last)) {
        store.delete(listing.pathsBelow(last.slot));
      }
    }
  }

  public static boolean isLogFile(String name) {
    return Ballot.parse(name).isPresent() || name.equals(SIGN_OF_LIFE);
  }

  public boolean needsSweep() {
    return me.filesInLog > MANY_FILES;
  }

  /** For a proposer: whether its entry would be the first. */
  public boolean isEmpty() {
    return me.last.ballot.slot == 0;
  }

  /** For a proposer: it gets the same object as an earlier one if no other writer came between. */
  public Object streak() {
    return me.streak;
  }

  /** No entry has used a later instant, not even one that was withdrawn again. */
  public String latestTime() {
    return me.last.entry.time();
  }

  /** Tells how long something has not changed. */
  private final class Watch {
    private String seen = "";
    private long since;

    long stillMillis(String now) {
      if (!now.equals(seen)) {
        seen = now;
        since = store.millis();
      }
      return store.millis() - since;
    }
  }

  /** One wait for other writers. */
  private final class Wait {
    final long deadline;
    boolean isOver;
    final Watch holder = new Watch();
    final Watch rival = new Watch();
    private int longestPause = 4;

    Wait(long deadline) {
      this.deadline = deadline;
    }

    /** By chance, so that rivals fall out of step. */
    void pause() throws IOException {
      store.pause(1 + me.random.nextInt(longestPause));
      longestPause = Math.min(LONGEST_PAUSE_MILLIS, longestPause * 3 / 2);
    }
  }
}
