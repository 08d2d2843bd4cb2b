package io.hudisql.table.protocol;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One file of the log: a writer's promise or proposal for a slot. Later ones outrank earlier. */
final class Ballot implements Comparable<Ballot> {
  private static final Pattern NAME =
      Pattern.compile("log-(\\d{12})-(\\d{6})-(\\w+)\\.(promise|proposal)");

  final long slot;
  final int round;
  final String writer;
  final boolean proposes;
  final String name;

  Ballot(long slot, int round, String writer, boolean proposes) {
    this.slot = slot;
    this.round = round;
    this.writer = writer;
    this.proposes = proposes;
    // Names sort as ballots rank, so a listing in pages never steps over the newest.
    name =
        String.format(
            Locale.ROOT,
            "log-%012d-%06d-%s.%s",
            slot,
            round,
            writer,
            proposes ? "proposal" : "promise");
  }

  static Optional<Ballot> parse(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? Optional.of(
            new Ballot(
                Long.parseLong(parts.group(1)),
                Integer.parseInt(parts.group(2)),
                parts.group(3),
                parts.group(4).equals("proposal")))
        : Optional.empty();
  }

  String path() {
    return Store.LOG + name;
  }

  @Override
  public int compareTo(Ballot other) {
    return name.compareTo(other.name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Ballot && name.equals(((Ballot) other).name);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
