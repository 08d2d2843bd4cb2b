package io.hudisql.spark.clone;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** The table that is cloned: what it says of itself, and the ways to its rows. */
interface CloneSource {
  StructType columns();

  List<String> partitionedBy();

  Optional<String> comment();

  /**
   * Its settings and constraints, as CREATE TABLE takes them.
   *
   * @param given the statement's own settings
   */
  Map<String, String> properties(Map<String, String> given) throws IOException;

  /** The properties that are its user's own. */
  Map<String, String> notes();

  /** Settings that go with those properties, and that no catalog is to show. */
  default Map<String, String> innerSettings(Map<String, String> given) {
    return Collections.emptyMap();
  }

  /** Fills the clone row by row. It comes first, once the clone's table is held. */
  RowStatement statement(String name, Target clone) throws IOException;

  /** Gives the commit what it is to hold besides rows. */
  default void handOver(Transaction transaction) throws IOException {
    transaction.positions().replaceAll(Collections.emptyMap());
  }

  /**
   * Writes the clone's files from the source's pages. Nothing if that would not give the
   * statement's result, whatever it has written by the time it knows.
   */
  Optional<List<WrittenFile>> copy(Target clone, Requests.Request<WriteContext> begin)
      throws IOException;

  /** What is left to do once the rows are in. */
  default void complete(Target clone) throws IOException {}
}
