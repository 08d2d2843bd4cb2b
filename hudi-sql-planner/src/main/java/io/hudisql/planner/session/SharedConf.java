package io.hudisql.planner.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.library.Libraries;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop configuration for tasks. Hadoop's own serialization of one takes longer than a small
 * statement, so this sends plain entries, and only when they have changed.
 */
public final class SharedConf implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Cache<List<Object>, Broadcast<SharedConf>> SENT =
      Caffeine.newBuilder().maximumSize(16).build();

  private final Map<String, String> entries;
  private transient @Nullable Configuration conf;

  private SharedConf(Map<String, String> entries) {
    this.entries = entries;
  }

  public static Broadcast<SharedConf> broadcast(SparkSession session, Configuration conf) {
    Map<String, String> entries = new HashMap<>();
    conf.forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    List<Object> key =
        Arrays.asList(
            session.sparkContext().applicationId(), session.sparkContext().startTime(), entries);
    return Objects.requireNonNull(
        SENT.get(key, unused -> Sessions.context(session).broadcast(new SharedConf(entries))));
  }

  /** Shared among tasks: copy it before changing it. */
  public synchronized Configuration get() {
    if (conf == null) {
      Configuration built = new Configuration(false);
      entries.forEach(built::set);
      Libraries.IN_USE.readLogBlocksWith(built);
      conf = built;
    }
    return conf;
  }
}
