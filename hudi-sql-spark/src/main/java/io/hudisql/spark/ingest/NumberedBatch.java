package io.hudisql.spark.ingest;

import java.io.IOException;
import java.util.Optional;

/** One of a writer's batches, which it numbers in rising order so that a replay is known. */
public final class NumberedBatch {
  private final String name;
  private final long number;

  public NumberedBatch(String writer, long number) {
    this.name = "transaction:" + writer;
    this.number = number;
  }

  /** Takes this batch for the attempt, unless the table has had it or a later one. */
  public boolean claim(Intake intake) throws IOException {
    Optional<Position> last = intake.position(name, Position.Kind.TRANSACTION);
    if (last.isPresent() && Long.parseLong(last.get().at()) >= number) {
      return false;
    }
    intake.move(name, new Position(Position.Kind.TRANSACTION, Long.toString(number)));
    return true;
  }
}
