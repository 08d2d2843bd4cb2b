package io.hudisql.spark.procedure;

import io.hudisql.spark.session.Sessions;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The procedures that connect to Hive. Left alone, Hudi would fall back on localhost. */
final class HiveCalls {
  private static final String SYNC = "hoodie.datasource.hive_sync.";
  private static final String METASTORE = "hive.metastore.uris";
  private static final String URL_WITH_HOST = "jdbc:\\w+://[^/;:?#].*";

  private HiveCalls() {}

  static List<Row> sync(SparkSession session, Arguments arguments) {
    SparkSession copy = Sessions.copy(session);
    SQLConf conf = Sessions.conf(copy);
    // Hudi writes the address into the configuration that all sessions share.
    Configuration shared = Sessions.context(session).hadoopConfiguration();
    String before = shared.get(METASTORE, "");
    String address =
        given(arguments, "metastore_uri")
            .orElse(conf.getConfString(SYNC + "metastore.uris", before));
    if (address.trim().isEmpty()) {
      throw arguments.invalid("give metastore_uri");
    }
    boolean jdbc =
        Boolean.parseBoolean(
            given(arguments, "use_jdbc").orElse(conf.getConfString(SYNC + "use_jdbc", "false")));
    String mode =
        given(arguments, "mode").orElse(conf.getConfString(SYNC + "mode", jdbc ? "jdbc" : "hms"));
    if (!mode.matches("(?i)hms|hiveql")
        && !conf.getConfString(SYNC + "jdbcurl", "").matches(URL_WITH_HOST)) {
      throw arguments.invalid("set " + SYNC + "jdbcurl, or give mode => 'hms'");
    }
    arguments.set("metastore_uri", address);
    arguments.set("mode", mode);
    conf.setConfString(SYNC + "metastore.uris", address);
    try {
      return Procedures.dispatch(session, copy, arguments);
    } finally {
      if (before.isEmpty()) {
        shared.unset(METASTORE);
      } else {
        shared.set(METASTORE, before);
      }
    }
  }

  static List<Row> validate(Arguments arguments) {
    if (!arguments.text("hive_server_url").orElse("").matches(URL_WITH_HOST)) {
      throw arguments.invalid("hive_server_url must be a JDBC URL that names a host");
    }
    return Procedures.dispatch(arguments);
  }

  private static Optional<String> given(Arguments arguments, String name) {
    return arguments.text(name).filter(value -> !value.isEmpty());
  }
}
