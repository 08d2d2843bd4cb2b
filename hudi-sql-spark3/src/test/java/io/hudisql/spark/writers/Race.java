package io.hudisql.spark.writers;

import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import io.hudisql.spark.writers.WatchedFiles.Call;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import org.apache.spark.sql.SparkSession;

/** Lets a rival act when a statement has written its files and has yet to take the lock. */
final class Race {
  private final TestDatabase db;
  private final SparkSession rivalSession;

  Race(TestDatabase db) {
    this.db = db;
    rivalSession = db.spark().newSession();
    rivalSession.catalog().setCurrentDatabase(db.name());
  }

  /** Runs SQL in another session, on another thread. */
  QueryResult rival(String statement) {
    return start(statement).join();
  }

  CompletableFuture<QueryResult> start(String statement) {
    return CompletableFuture.supplyAsync(
        () -> {
          SparkSession.setActiveSession(rivalSession);
          return QueryResult.of(rivalSession.sql(statement));
        },
        work -> new Thread(work).start());
  }

  /** Returns how many attempts wrote files. The rivals' statements run during the first. */
  int run(String statement, String... rivals) {
    return run(
        statement,
        attempt -> {
          if (attempt == 1) {
            List.of(rivals).forEach(this::rival);
          }
        });
  }

  int run(String statement, IntConsumer duringAttempt) {
    Set<String> attempts = ConcurrentHashMap.newKeySet();
    // A statement whose tasks may have twins shuts their gate before it commits.
    Sessions.conf(db.spark()).setConfString("spark.speculation", "true");
    WatchedFiles.watching(
        db.spark(),
        (call, path) -> {
          if (call == Call.DELETE && path.endsWith("/hudi-sql.open") && attempts.add(path)) {
            duringAttempt.accept(attempts.size());
          }
        },
        () -> db.sql(statement));
    return attempts.size();
  }
}
