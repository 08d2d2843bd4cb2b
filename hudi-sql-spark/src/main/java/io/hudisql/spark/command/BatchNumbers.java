package io.hudisql.spark.command;

import io.hudisql.spark.ingest.NumberedBatch;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Delta's ways to number a write: two options, or two settings of the session. */
public final class BatchNumbers {
  private BatchNumbers() {}

  public static Optional<NumberedBatch> inOptions(Map<String, String> options) {
    return among(options, Setting.TXN_APP_ID, Setting.TXN_VERSION);
  }

  public static Optional<NumberedBatch> inSession(SparkSession session) {
    return among(settingsOf(session), Setting.SESSION_TXN_APP_ID, Setting.SESSION_TXN_VERSION);
  }

  /** Commits under the session's number, if it has one. */
  public static RowCounts once(SparkSession session, StatementRun run, Commit commit)
      throws IOException {
    Optional<NumberedBatch> batch = inSession(session);
    RowCounts counts = commit.of(run.onceFor(batch.orElse(null)));
    if (batch.isPresent() && Setting.SESSION_TXN_RESET.isOnAmong(settingsOf(session))) {
      session.conf().unset(Setting.SESSION_TXN_VERSION.key());
    }
    return counts;
  }

  /** One of the ways to commit a run. */
  public interface Commit {
    RowCounts of(StatementRun run) throws IOException;
  }

  /** For a statement that makes its table forget every number, and so could not know a replay. */
  public static void refuse(SparkSession session, String table) {
    if (inSession(session).isPresent()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "define the table anew under a " + Setting.TXN_VERSION,
          table,
          "that forgets the batches that it has had. Overwrite its rows, or give no number");
    }
  }

  private static Map<String, String> settingsOf(SparkSession session) {
    Map<String, String> settings = new HashMap<>();
    Stream.of(Setting.SESSION_TXN_APP_ID, Setting.SESSION_TXN_VERSION, Setting.SESSION_TXN_RESET)
        .map(Setting::key)
        .filter(session.conf()::contains)
        .forEach(key -> settings.put(key, session.conf().get(key)));
    return settings;
  }

  private static Optional<NumberedBatch> among(
      Map<String, String> given, Setting writer, Setting number) {
    Optional<String> name = writer.among(given).filter(text -> !text.isEmpty());
    Optional<String> version = number.among(given);
    if (name.isPresent() != version.isPresent()) {
      throw ErrorClass.HUDI_SETTING_REFUSED.with(
          name.isPresent() ? writer : number, "it needs " + (name.isPresent() ? number : writer));
    }
    return name.map(known -> new NumberedBatch(known, Long.parseLong(version.get())));
  }
}
