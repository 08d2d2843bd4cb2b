package io.hudisql.spark.catalog;

import static org.apache.commons.lang3.reflect.MethodUtils.invokeMethod;
import static org.apache.commons.lang3.reflect.MethodUtils.invokeStaticMethod;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.hive.client.HiveClient;

/**
 * Alters an entry on the condition that one of its properties still has a value. The metastores of
 * Hive 2.3.10 and 4 heed that, and others pass over it. Spark's client cannot say it, and may keep
 * Hive's classes in a loader of its own.
 */
final class GuardedAlter {
  private final HiveClient client;
  private final Map<String, String> context = new HashMap<>();

  GuardedAlter(HiveClient client, String property, String value) {
    this.client = client;
    context.put("expected_parameter_key", property);
    context.put("expected_parameter_value", value);
    // Otherwise the metastore lists the entry's folder.
    context.put("DO_NOT_UPDATE_STATS", "true");
  }

  void to(CatalogTable entry) {
    client.withHiveState(
        () -> {
          try {
            return send(entry);
          } catch (InvocationTargetException failure) {
            throw SparkErrors.unchecked(failure.getTargetException());
          } catch (ReflectiveOperationException failure) {
            throw new LinkageError("Hive's client lacks a call", failure);
          }
        });
  }

  private Object send(CatalogTable entry) throws ReflectiveOperationException {
    Object table =
        invokeStaticMethod(
            client.getClass(), "toHiveTable", entry, Scala.option(client.userName()));
    // The metastore sets it anew.
    ((Map<?, ?>) invokeMethod(table, "getParameters")).remove("transient_lastDdlTime");
    Object metastore = invokeMethod(invokeStaticMethod(load("ql.metadata.Hive"), "get"), "getMSC");
    String name = entry.identifier().table();
    Object stored = invokeMethod(table, "getTTable");
    Object condition =
        load("metastore.api.EnvironmentContext").getConstructor(Map.class).newInstance(context);
    try {
      return invokeMethod(
          metastore,
          "alter_table_with_environmentContext",
          entry.database(),
          name,
          stored,
          condition);
    } catch (NoSuchMethodException beforeHive21) {
      return invokeMethod(metastore, "alter_table", entry.database(), name, stored);
    }
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return client.getClass().getClassLoader().loadClass("org.apache.hadoop.hive." + name);
  }
}
