package io.hudisql.spark.ingest;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far a database's table has been read. From the top down: the mark; the rows of the {@link
 * Overlap}; the floor; rows that are only counted, to show any that come later still; and those
 * that were read so long ago that no transaction can add to them.
 */
final class JdbcProgress {
  private static final Duration LONGEST_TRANSACTION = Duration.ofDays(1);

  Optional<HighMark> mark = Optional.empty();
  Overlap overlap = new Overlap(new TreeMap<>());

  /** Names the columns that the overlap's hashes are of. */
  String columns = "";

  Optional<HighMark> floor = Optional.empty();
  long counted;
  Optional<HighMark> settled = Optional.empty();

  /** An earlier mark, and when it was read. */
  private Optional<HighMark> settling = Optional.empty();

  private Instant settlingSince = Instant.EPOCH;

  static JdbcProgress startingAfter(Optional<HighMark> start) {
    JdbcProgress progress = new JdbcProgress();
    progress.mark = start;
    progress.floor = start;
    progress.settled = start;
    return progress;
  }

  static JdbcProgress of(Position position, JdbcTable table, Intake intake) throws IOException {
    HighMark mark = table.mark(position.at());
    if (position.get("count").isNumber()) {
      return withoutOverlap(position, mark);
    }
    JdbcProgress progress = new JdbcProgress();
    progress.mark = Optional.of(mark);
    progress.overlap = new Overlap(intake.listOf(position, Overlap.STORED));
    progress.columns = position.get("hashed").asText();
    progress.floor = markIn(position, "floor", table);
    progress.counted = position.get("counted").asLong();
    progress.settled = markIn(position, "settled", table);
    progress.settling = markIn(position, "settling", table);
    progress.settlingSince = Instant.ofEpochMilli(position.get("since").asLong());
    return progress;
  }

  /** An older position knows only the rows at its mark: their hashes, or else their number. */
  private static JdbcProgress withoutOverlap(Position position, HighMark mark) {
    JdbcProgress progress = startingAfter(Optional.of(mark.previous()));
    progress.mark = Optional.of(mark);
    progress.columns = position.get("columns").asText();
    position.get("ties").forEach(hash -> progress.overlap.add(mark.plainText(), hash.asLong()));
    if (!position.get("ties").isArray()) {
      progress.floor = progress.mark;
      progress.counted = position.get("count").asLong();
    }
    return progress;
  }

  private static Optional<HighMark> markIn(Position position, String detail, JdbcTable table) {
    return Optional.ofNullable(position.get(detail).textValue()).map(table::mark);
  }

  /** Stops counting the rows that were read long enough ago. Returns whether there are any. */
  boolean settle(Instant now) {
    if (!settling.isPresent()
        || !floor.isPresent()
        || settlingSince.plus(LONGEST_TRANSACTION).isAfter(now)) {
      return false;
    }
    settled = settling.get().compareTo(floor.get()) < 0 ? settling : floor;
    settling = Optional.empty();
    return true;
  }

  Position toPosition(Instant now) {
    Position position =
        new Position(Position.Kind.JDBC, mark.get().text())
            .with("hashed", columns)
            .with("counted", counted)
            .with("settling", settling.orElse(mark.get()).text())
            .with("since", (settling.isPresent() ? settlingSince : now).toEpochMilli());
    floor.ifPresent(value -> position.with("floor", value.text()));
    settled.ifPresent(value -> position.with("settled", value.text()));
    return position;
  }
}
