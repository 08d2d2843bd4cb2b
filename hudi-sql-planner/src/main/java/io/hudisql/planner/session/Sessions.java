package io.hudisql.planner.session;

import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Scala;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.snapshot.TableAddress;
import io.hudisql.table.storage.LocalFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** Reads a session's settings. */
public final class Sessions {
  private Sessions() {}

  public static SQLConf conf(SparkSession session) {
    return session.sessionState().conf();
  }

  /** A session with the same state, whose settings can be changed apart. */
  public static SparkSession copy(SparkSession session) {
    return Execution.LINE.copy(session);
  }

  public static JavaSparkContext context(SparkSession session) {
    return JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  public static Configuration hadoopConf(SparkSession session) {
    Configuration conf = session.sessionState().newHadoopConf();
    LocalFiles.useIn(conf);
    return conf;
  }

  /** The session's {@code hoodie.*} settings, which win over its {@code spark.hoodie.*} ones. */
  public static Map<String, String> hudiSettings(SparkSession session) {
    Map<String, String> settings = new HashMap<>();
    Scala.map(conf(session).getAllConfs())
        .forEach(
            (key, value) -> {
              if (key.startsWith(Setting.HUDI_PREFIX)) {
                settings.put(key, value);
              } else if (key.startsWith("spark." + Setting.HUDI_PREFIX)) {
                settings.putIfAbsent(key.substring("spark.".length()), value);
              }
            });
    return settings;
  }

  /** The table at a location, with the normalized properties of its catalog entry. */
  public static TableAddress address(
      SparkSession session, String name, Path location, Map<String, String> properties)
      throws IOException {
    Configuration conf = hadoopConf(session);
    return new TableAddress(
        name,
        location.getFileSystem(conf).makeQualified(location).toString(),
        conf,
        properties,
        hudiSettings(session));
  }
}
