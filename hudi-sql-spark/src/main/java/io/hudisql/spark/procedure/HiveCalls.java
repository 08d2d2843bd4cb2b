package io.hudisql.spark.procedure;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.command.Results;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.bundle.BundleProcedures;
import io.hudisql.spark.catalog.CatalogEntries;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.table.setting.Setting;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.internal.SQLConf;

/** The procedures that connect to Hive. Left alone, Hudi would fall back on localhost. */
final class HiveCalls {
  private static final String SYNC = Setting.HUDI_PREFIX + "datasource.hive_sync.";
  private static final String EXTRACTOR = SYNC + "partition_extractor_class";
  private static final String METASTORE = "hive.metastore.uris";
  private static final String URL_WITH_HOST = "jdbc:\\w+://[^/;:?#].*";

  private HiveCalls() {}

  static List<Row> sync(SparkSession session, Arguments arguments) throws IOException {
    TableLookup table = arguments.table(session);
    CatalogTable entry =
        table.load().entry().orElseThrow(() -> arguments.invalid("name the table, not its path"));
    SparkSession copy = Sessions.copy(session);
    SQLConf conf = Sessions.conf(copy);
    if (CatalogEntries.isHive(session)
        && arguments.count() == 1
        && !conf.contains(SYNC + "metastore.uris")) {
      CatalogEntries.repair(session, entry, table.handle().latest());
      return Results.row("hive sync success.");
    }
    String address =
        arguments
            .filled("metastore_uri")
            .orElse(
                conf.getConfString(
                    SYNC + "metastore.uris",
                    Sessions.context(session).hadoopConfiguration().get(METASTORE, "")));
    if (address.trim().isEmpty()) {
      throw arguments.invalid("give metastore_uri");
    }
    boolean jdbc =
        Boolean.parseBoolean(
            arguments.filled("use_jdbc").orElse(conf.getConfString(SYNC + "use_jdbc", "false")));
    String mode =
        arguments.filled("mode").orElse(conf.getConfString(SYNC + "mode", jdbc ? "jdbc" : "hms"));
    if (!mode.matches("(?i)hms|hiveql")
        && !conf.getConfString(SYNC + "jdbcurl", "").matches(URL_WITH_HOST)) {
      throw arguments.invalid("set " + SYNC + "jdbcurl, or give mode => 'hms'");
    }
    // Given as an argument, the address would go into the configuration that all sessions share.
    arguments.set("metastore_uri", "");
    arguments.set("mode", mode);
    conf.setConfString(SYNC + "metastore.uris", address);
    Snapshot snapshot = table.handle().latest();
    if (snapshot.definition().createdHere()
        && Boolean.parseBoolean(snapshot.definition().config().getUrlEncodePartitioning())
        && snapshot.partitions().stream().anyMatch(path -> path.contains("%"))
        && !conf.contains(EXTRACTOR)) {
      conf.setConfString(EXTRACTOR, BundleProcedures.UNESCAPING_EXTRACTOR);
    }
    List<Row> result = BundleCalls.run(session, copy, arguments);
    // If that was the session's own metastore, a folder with an escaped name may be listed twice.
    CatalogEntries.repairExisting(
        session, HudiEntries.entry(session, entry.identifier()), table.handle().latest());
    return result;
  }

  static List<Row> validate(SparkSession session, Arguments arguments) throws IOException {
    if (!arguments.text("hive_server_url").orElse("").matches(URL_WITH_HOST)) {
      throw arguments.invalid("hive_server_url must be a JDBC URL that names a host");
    }
    return Results.row(new SyncValidation(session, arguments).compare());
  }
}
