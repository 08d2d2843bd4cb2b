package io.hudisql.table.protocol;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The log's folder at one moment. */
final class Listing {
  private final Store store;
  private final NavigableMap<Ballot, Long> ballots = new TreeMap<>();
  private final long holdersSign;

  Listing(Store store) throws IOException {
    this.store = store;
    Map<String, Long> files = store.listLog();
    files.forEach((name, time) -> Ballot.parse(name).ifPresent(each -> ballots.put(each, time)));
    holdersSign = files.getOrDefault(CommitLog.SIGN_OF_LIFE, 0L);
  }

  /** The highest slot that anyone has tried for. All below it are decided and published. */
  long slot() {
    return ballots.isEmpty() ? 0 : ballots.lastKey().slot;
  }

  int nextRound(long slot) {
    return slot == slot() ? ballots.lastKey().round + 1 : 1;
  }

  boolean isLedBy(Ballot ballot) {
    return !ballots.isEmpty() && ballots.lastKey().equals(ballot);
  }

  boolean isLedBy(String writer) {
    return !ballots.isEmpty() && ballots.lastKey().writer.equals(writer);
  }

  boolean has(Ballot ballot) {
    return ballots.containsKey(ballot);
  }

  String leader() {
    return ballots.isEmpty() ? "" : ballots.lastKey().name;
  }

  /** Changes as long as the holder lives. */
  long holdersSign() {
    return holdersSign;
  }

  int size() {
    return ballots.size();
  }

  long firstWrittenIn(long slot) {
    return ballots.entrySet().stream()
        .filter(file -> file.getKey().slot == slot)
        .mapToLong(Map.Entry::getValue)
        .min()
        .orElse(0);
  }

  List<String> pathsBelow(long slot) {
    return ballots.keySet().stream()
        .filter(ballot -> ballot.slot < slot)
        .map(Ballot::path)
        .collect(Collectors.toList());
  }

  /**
   * The highest proposal that is whole.
   *
   * @param known is not read again
   * @throws Outdated if the log has moved on since this listing
   */
  Proposal highest(Proposal known) throws IOException {
    for (Ballot ballot : ballots.descendingKeySet()) {
      if (ballot.equals(known.ballot)) {
        return known;
      }
      if (ballot.proposes) {
        Optional<Entry> entry =
            Entry.parse(store.read(ballot.path()).orElseThrow(() -> new Outdated(ballot.path())));
        if (entry.isPresent()) {
          return new Proposal(ballot, entry.get());
        }
      }
    }
    return Proposal.NONE;
  }

  /** A listed file has been swept away, so there is a newer one. */
  static final class Outdated extends FileNotFoundException {
    private static final long serialVersionUID = 1L;

    Outdated(String path) {
      super(path);
    }
  }
}
