package io.hudisql.spark.tables;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.CommandNeedRetryException;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.processors.CommandProcessorResponse;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Hive's own compiler and readers. It runs DDL, and queries that need no MapReduce job, on a thread
 * that shares no state with Spark's client.
 */
final class HiveClientSession implements SqlEngine {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final HiveConf conf = new HiveConf();

  HiveClientSession(Metastore metastore) {
    conf.set("hive.metastore.uris", metastore.uri());
    conf.setBoolean("hive.cbo.enable", false);
    conf.setBoolean("hive.stats.autogather", false);
    for (String folder :
        List.of(
            "hive.exec.scratchdir",
            "hive.exec.local.scratchdir",
            "hive.downloaded.resources.dir")) {
      conf.set(folder, Path.of("hive", folder).toAbsolutePath().toString());
    }
    CompletableFuture.runAsync(() -> SessionState.start(conf), thread).join();
  }

  void set(String key, String value) {
    conf.set(key, value);
  }

  @Override
  public QueryResult sql(String statement) {
    return CompletableFuture.supplyAsync(() -> run(statement), thread).join();
  }

  private QueryResult run(String statement) {
    // A query leaves its columns in the configuration.
    Driver driver = new Driver(new HiveConf(conf));
    try {
      CommandProcessorResponse response = driver.run(statement);
      if (response.getResponseCode() != 0) {
        throw new IllegalStateException(response.getErrorMessage(), response.getException());
      }
      List<String> rows = new ArrayList<>();
      driver.setMaxRows(Integer.MAX_VALUE);
      driver.getResults(rows);
      return new QueryResult(List.of(), rows.stream().map(row -> row.replace('\t', '|')).toList());
    } catch (IOException | CommandNeedRetryException failure) {
      throw new IllegalStateException(failure);
    } finally {
      driver.close();
    }
  }
}
