package io.hudisql.spark.ingest;

import java.io.IOException;
import java.util.Optional;

/** One of a writer's batches, which it numbers in rising order so that a replay is known. */
public final class NumberedBatch {
  private final String name;
  private final long number;
  private final boolean rises;

  public NumberedBatch(String writer, long number) {
    this(writer, number, true);
  }

  /**
   * @param rises false for a writer that can replay only its last batch, and numbers them in any
   *     order
   */
  NumberedBatch(String writer, long number, boolean rises) {
    this.rises = rises;
    this.name = "transaction:" + writer;
    this.number = number;
  }

  /** Takes this batch for the attempt, unless the table has had it or a later one. */
  public boolean claim(Intake intake) throws IOException {
    Optional<Position> last = intake.position(name, Position.Kind.TRANSACTION);
    if (last.map(position -> Long.parseLong(position.at()))
        .filter(had -> had == number || (rises && had > number))
        .isPresent()) {
      return false;
    }
    intake.move(name, new Position(Position.Kind.TRANSACTION, Long.toString(number)));
    return true;
  }
}
