package io.hudisql.spark.procedure;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.catalog.TableLookup;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.ZoneId;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.spark.sql.SparkSession;

/**
 * {@code sync_validate}: compares the rows that a Hive server counts in a table and in its copy.
 * Hudi's own reports no difference for a mode that it does not know, and misspells its dates.
 */
final class SyncValidation {
  private final SparkSession session;
  private final Arguments arguments;

  SyncValidation(SparkSession session, Arguments arguments) {
    this.session = session;
    this.arguments = arguments;
  }

  String compare() throws IOException {
    String filter = filter();
    Snapshot source = snapshot("src_table");
    Snapshot copy = snapshot("dst_table");
    long surplus;
    try (Connection server =
            DriverManager.getConnection(
                arguments.text("hive_server_url").get(),
                arguments.text("hive_user").orElse(""),
                arguments.text("hive_pass").get());
        Statement statement = server.createStatement()) {
      // Hive's default format would combine files without asking Hudi which are current.
      statement.execute("SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat");
      surplus =
          count(statement, arguments.text("src_db").get(), source, filter)
              - count(statement, arguments.text("target_db").get(), copy, filter);
    } catch (SQLException failure) {
      // The driver's own message repeats the URL, which may hold a password.
      throw arguments.invalid(
          "the Hive server did not count the rows: "
              + String.valueOf(failure.getMessage()).replaceAll("jdbc:\\S+", "hive_server_url"));
    }
    return lastCommit(copy).compareTo(lastCommit(source)) > 0
        ? report(copy, source, -surplus)
        : report(source, copy, surplus);
  }

  private String filter() {
    switch (arguments.text("mode").get()) {
      case "complete":
        return "";
      case "latestPartitions":
        LocalDate today =
            LocalDate.now(
                ZoneId.of(Sessions.conf(session).sessionLocalTimeZone(), ZoneId.SHORT_IDS));
        int days = Integer.parseInt(arguments.text("partition_cnt").get());
        return " WHERE datestr > '" + today.minusDays(days) + "' AND datestr <= '" + today + "'";
      default:
        throw arguments.invalid("mode is 'complete' or 'latestPartitions'");
    }
  }

  private Snapshot snapshot(String argument) throws IOException {
    return TableLookup.of(session, arguments.text(argument).get(), arguments.procedure())
        .handle()
        .latest();
  }

  private static long count(Statement statement, String database, Snapshot table, String filter)
      throws SQLException {
    try (ResultSet result =
        statement.executeQuery(
            "SELECT count(`_hoodie_commit_time`) FROM "
                + FieldPath.backticked(database)
                + "."
                + FieldPath.backticked(name(table))
                + filter)) {
      result.next();
      return result.getLong(1);
    }
  }

  private static String report(Snapshot ahead, Snapshot behind, long difference) {
    String report =
        "Count difference now is count("
            + name(ahead)
            + ") - count("
            + name(behind)
            + ") == "
            + difference;
    HoodieTimeline later = ahead.commits().findInstantsAfter(lastCommit(behind));
    return later.empty()
        ? report
        : report
            + ". Catch up count is "
            + Commits.filesNewestFirst(ahead.metaClient(), later)
                .mapToLong(HoodieWriteStat::getNumInserts)
                .sum();
  }

  private static String name(Snapshot table) {
    return table.definition().config().getTableName();
  }

  private static String lastCommit(Snapshot table) {
    return table.commits().lastInstant().map(HoodieInstant::requestedTime).orElse("0");
  }
}
