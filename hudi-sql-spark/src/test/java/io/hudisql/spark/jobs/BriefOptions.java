package io.hudisql.spark.jobs;

import java.util.HashMap;
import java.util.Map;

/** A job's options, written briefly. */
final class BriefOptions {
  private static final Map<String, String> SHORT =
      Map.of(
          "key", "hoodie.datasource.write.recordkey.field",
          "partition", "hoodie.datasource.write.partitionpath.field",
          "order", "hoodie.datasource.write.precombine.field",
          "op", "hoodie.datasource.write.operation",
          "type", "hoodie.datasource.write.table.type",
          "generator", "hoodie.datasource.write.keygenerator.class",
          "payload", "hoodie.datasource.write.payload.class");

  private BriefOptions() {}

  /**
   * Reads {@code name=value} pairs with spaces between them. {@code ~} stands for {@code
   * hoodie.datasource.write.} in a name, and for {@code org.apache.hudi.} in a value.
   */
  static Map<String, String> of(String pairs) {
    Map<String, String> options = new HashMap<>(Map.of("hoodie.table.name", "trips"));
    for (String pair : pairs.trim().split(" +", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        options.put(
            SHORT.getOrDefault(parts[0], parts[0].replace("~", "hoodie.datasource.write.")),
            parts[1].replace("~", "org.apache.hudi."));
      }
    }
    return options;
  }
}
