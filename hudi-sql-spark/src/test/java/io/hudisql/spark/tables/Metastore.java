package io.hudisql.spark.tables;

import io.hudisql.spark.testing.LocalSpark;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.hive.client.HiveClient;
import org.apache.thrift.TException;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/**
 * Hive's metastore server on Derby, for as long as this JVM lives. Hive's own launcher would listen
 * on every interface.
 */
final class Metastore {
  private final Queue<String> calls = new ConcurrentLinkedQueue<>();
  private final Map<String, String> hadoopSettings;
  private final String uri;
  private final AtomicInteger spared = new AtomicInteger();
  private volatile String failing = "";
  private volatile Callable<?> refused;
  private final Map<String, Callable<?>> beforeNext = new ConcurrentHashMap<>();

  Metastore() {
    this(Map.of());
  }

  /** One that reaches its tables' storage by these settings. */
  Metastore(Map<String, String> hadoopSettings) {
    this.hadoopSettings = hadoopSettings;
    HiveConf conf = new HiveConf();
    hadoopSettings.forEach(conf::set);
    conf.set(
        "javax.jdo.option.ConnectionURL",
        "jdbc:derby:memory:" + UUID.randomUUID() + ";create=true");
    conf.set("hive.metastore.warehouse.dir", warehouse().toUri().toString());
    conf.setBoolean("hive.metastore.schema.verification", false);
    conf.setBoolean("datanucleus.schema.autoCreateAll", true);
    try {
      ThriftHiveMetastore.Iface handler = HiveMetaStore.newRetryingHMSHandler("test", conf, false);
      ThriftHiveMetastore.Iface watched =
          (ThriftHiveMetastore.Iface)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {ThriftHiveMetastore.Iface.class},
                  (proxy, method, arguments) -> answer(handler, method, arguments));
      TServerSocket socket =
          new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      uri = "thrift://127.0.0.1:" + socket.getServerSocket().getLocalPort();
      TThreadPoolServer server =
          new TThreadPoolServer(
              new TThreadPoolServer.Args(socket)
                  .processor(new ThriftHiveMetastore.Processor<>(watched)));
      new Thread(server::serve, "metastore").start();
    } catch (TException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private Object answer(Object handler, Method method, Object[] arguments) throws Throwable {
    calls.add(method.getName());
    if (method.getName().matches(failing) && spared.getAndDecrement() <= 0) {
      refused = () -> method.invoke(handler, arguments);
      throw new MetaException("Refused for the test");
    }
    for (String prefix : List.copyOf(beforeNext.keySet())) {
      if (method.getName().startsWith(prefix)) {
        beforeNext.remove(prefix).call();
      }
    }
    try {
      return method.invoke(handler, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getCause();
    }
  }

  private static Path warehouse() {
    return Path.of("warehouse").toAbsolutePath();
  }

  String uri() {
    return uri;
  }

  /** The settings of a Spark whose catalog this is. */
  SparkSession.Builder spark() {
    SparkSession.Builder builder =
        LocalSpark.builder(warehouse())
            .enableHiveSupport()
            .config("spark.hadoop.hive.metastore.uris", uri);
    hadoopSettings.forEach((key, value) -> builder.config("spark.hadoop." + key, value));
    return builder;
  }

  /** Spark's own connection to its metastore. */
  static HiveClient clientOf(SparkSession spark) {
    return ((HiveExternalCatalog) spark.sharedState().externalCatalog().unwrapped()).client();
  }

  /** The names of the calls that reach the server meanwhile. */
  List<String> callsDuring(Runnable action) {
    calls.clear();
    action.run();
    return List.copyOf(calls);
  }

  /** A change of an entry whose sender has given up on it. It arrives when it is called. */
  Callable<?> alterKeptBackDuring(Runnable action) {
    failingDuring("alter_table.*", action);
    return refused;
  }

  /** Has something happen before the next call whose name has this prefix. */
  void beforeNext(String prefix, Callable<?> other) {
    beforeNext.put(prefix, other);
  }

  /** Refuses the calls whose names match, meanwhile. */
  void failingDuring(String pattern, Runnable action) {
    failingDuring(pattern, 0, action);
  }

  /** The same, but for the first few of them. */
  void failingDuring(String pattern, int first, Runnable action) {
    spared.set(first);
    failing = pattern;
    try {
      action.run();
    } finally {
      failing = "";
    }
  }
}
