package io.hudisql.bench;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The command line. */
final class Options {
  static final String USAGE =
      "bin/benchmark [--workload orders|queries|shapes|trickle|oversize|history|ingest|tpch|views|clone|features|FILE] [--engines ours,pyspark,jdbc,shown,hudi,tuned,delta,iceberg] [--types cow,mor]"
          + " [--rows 2000000] [--rounds 3] [--heap 8g] [--s3 MS] [--chart FILE.svg]";

  private final Map<String, String> values = new HashMap<>();

  Options(String[] arguments) {
    for (int i = 0; i < arguments.length; i += 2) {
      if (i + 1 == arguments.length || !USAGE.contains("[" + arguments[i] + " ")) {
        throw new IllegalArgumentException("Usage: " + USAGE);
      }
      values.put(arguments[i], arguments[i + 1]);
    }
    if (!s3Millis().orElse("0").matches("\\d{1,6}")) {
      throw new IllegalArgumentException("--s3 takes the milliseconds that each request waits");
    }
    if (s3Millis().isPresent() && Line.current() != Line.SPARK3) {
      throw new IllegalArgumentException("--s3 is set up on Spark 3.5 only");
    }
  }

  Path workload(Path root) {
    String name = values.getOrDefault("--workload", "orders");
    return name.endsWith(".sql") || name.endsWith(".py")
        ? Paths.get(name).toAbsolutePath()
        : root.resolve("hudi-sql-bench/workloads/" + name + ".sql");
  }

  List<Engine> engines() {
    return list("--engines", "ours,hudi,delta,iceberg").stream()
        .map(name -> Engine.valueOf(name.toUpperCase(Locale.ROOT)))
        .collect(Collectors.toList());
  }

  List<String> tableTypes() {
    return list("--types", "cow,mor");
  }

  String rows() {
    return values.getOrDefault("--rows", "2000000");
  }

  String rounds() {
    return values.getOrDefault("--rounds", "3");
  }

  String heap() {
    return values.getOrDefault("--heap", "8g");
  }

  /** Nothing if the tables are on the local disk. */
  Optional<String> s3Millis() {
    return Optional.ofNullable(values.get("--s3"));
  }

  Optional<Path> chart() {
    return Optional.ofNullable(values.get("--chart")).map(Paths::get);
  }

  private List<String> list(String option, String fallback) {
    return Arrays.asList(values.getOrDefault(option, fallback).split(",", -1));
  }
}
