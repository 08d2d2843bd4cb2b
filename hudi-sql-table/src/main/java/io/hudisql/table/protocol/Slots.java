package io.hudisql.table.protocol;

import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.NotStored;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides one entry for each slot, by Paxos with the store as the only acceptor. Each step is a put
 * followed by a listing, so of two rivals at least one sees the other.
 */
final class Slots {
  /** A writer that has taken this long may have been frozen, and looks before it puts more. */
  private static final long SLOW_MILLIS = 5_000;

  private static final int MOST_SWAPS = 3;

  private final Store store;
  private final Writer me;

  Slots(Store store, Writer me) {
    this.store = store;
    this.me = me;
  }

  Listing list() throws IOException {
    Listing listing = new Listing(store);
    me.filesInLog = listing.size();
    return listing;
  }

  /**
   * Runs one round. If the slot has a proposal already, that one is carried on in place of ours.
   *
   * @param own null to propose nothing new
   * @return whether {@code own} is decided and published
   */
  boolean runRound(long slot, int round, @Nullable Entry own) throws IOException {
    Proposal before = me.last;
    if (round == 0) {
      me.spentSlot = slot;
    } else {
      Ballot promise = new Ballot(slot, round, me.id, false);
      store.expect(Collections.singleton(new Ballot(slot, round, me.id, true).path()));
      store.put(Collections.singletonMap(promise.path(), HadoopFiles.blank()));
      Listing promised = list();
      if (!promised.isLedBy(promise)) {
        return false;
      }
      Proposal earlier = promised.highest(before);
      if (earlier.ballot.slot == slot) {
        Ballot again = new Ballot(slot, round, me.id, true);
        store.put(Collections.singletonMap(again.path(), earlier.entry.bytes()));
        if (list().isLedBy(again)) {
          finish(new Proposal(again, earlier.entry), promised);
        }
        return false;
      }
    }
    return own != null && propose(new Proposal(new Ballot(slot, round, me.id, true), own));
  }

  private boolean propose(Proposal own) throws IOException {
    byte[] bytes = own.entry.bytes();
    store.expect(
        own.entry.stages().stream()
            .flatMap(stage -> stage.keySet().stream())
            .collect(Collectors.toCollection(TreeSet::new)));
    Requests.Request<Swap> readied = readySwap(own);
    me.doubtfulSlot = own.ballot.slot;
    try {
      store.put(Collections.singletonMap(own.ballot.path(), bytes));
    } catch (NotStored certain) {
      me.doubtfulSlot = 0;
      throw certain;
    }
    // The listing that decides the entry also shows that its swap was readied in time.
    try (Swap swap = unlessItFails(readied)) {
      long asked = store.millis();
      Listing proposed = list();
      // Without the entry before it, this is the log of another table at the same place.
      if (!proposed.isLedBy(own.ballot)
          || !(me.last.ballot.slot == 0 || proposed.has(me.last.ballot))) {
        return false;
      }
      if (putStages(own, asked) && !swap.make()) {
        point(own);
      }
    }
    settle(own);
    return true;
  }

  /** Whether a decided entry needs nothing more from anyone. */
  boolean isSpent(Entry entry) throws IOException {
    return entry.isPublished(store)
        || (!entry.condition().isEmpty() && !store.exists(entry.condition()));
  }

  /** Publishes a decided entry on behalf of its author, who may wake and put the same bytes. */
  void finish(Proposal decided, Listing listing) throws IOException {
    long asked = store.millis();
    if (!isSpent(decided.entry)
        && !store.isOverruled(decided.entry, listing.firstWrittenIn(decided.ballot.slot))
        && list().slot() == decided.ballot.slot) {
      if (putStages(decided, asked)) {
        point(decided);
      }
    }
    settle(decided);
  }

  /** Returns false if other writers have done it, and gone on. */
  private boolean putStages(Proposal decided, long lookedAt) throws IOException {
    long asked = lookedAt;
    for (Map<String, byte[]> stage : decided.entry.stages()) {
      if (store.millis() - asked > SLOW_MILLIS) {
        asked = store.millis();
        if (list().slot() > decided.ballot.slot) {
          return false;
        }
      }
      store.put(stage);
    }
    return true;
  }

  private Requests.Request<Swap> readySwap(Proposal proposal) throws IOException {
    Optional<Map.Entry<String, byte[]>> pointer = proposal.entry.pointer();
    return pointer.isPresent()
        ? store.readySwap(pointer.get().getKey(), pointer.get().getValue(), proposal.ballot.slot)
        : () -> () -> true;
  }

  /** Trouble with a pointer must not keep back the files before it. */
  private static Swap unlessItFails(Requests.Request<Swap> readied) {
    try {
      return readied.run();
    } catch (IOException failure) {
      return () -> false;
    }
  }

  /** Puts the entry's pointer, if it has one and no later slot has been opened. */
  private void point(Proposal decided) throws IOException {
    for (int tries = 0; decided.entry.pointer().isPresent(); tries++) {
      if (tries == MOST_SWAPS) {
        throw new IOException("Could not replace " + decided.entry.pointer().get().getKey());
      }
      try (Swap swap = readySwap(decided).run()) {
        if (list().slot() > decided.ballot.slot || swap.make()) {
          return;
        }
      }
    }
  }

  void settle(Proposal published) {
    boolean ownNext =
        published.entry.isBy(me.id) && published.ballot.slot == me.last.ballot.slot + 1;
    if (!ownNext && !published.ballot.equals(me.last.ballot)) {
      me.streak = new Object();
    }
    me.last = new Proposal(published.ballot, published.entry.heading());
  }
}
