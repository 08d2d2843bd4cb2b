package io.hudisql.spark.testing;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts the entries of this JVM's classpath into the product, Hudi and the rest. */
public final class TestClasspath {
  // Maven hands over a module as a folder or as a jar, depending on the phase.
  private static final String MODULE = "(%1$s/target/classes|%1$s-\\d[^/]*\\.jar)";
  private static final String ANY_MODULE = MODULE.formatted("hudi-sql-\\w+");
  private static final String SHADED_LIBRARY = "(hudi-java-client|caffeine)-[^/]*\\.jar";
  private static final String HUDI_BUNDLE = "hudi-spark[^/]*-bundle[^/]*\\.jar";

  private TestClasspath() {}

  /** The main classes of all our modules. */
  public static List<Path> product() {
    return entries().filter(entry -> endsIn(entry, ANY_MODULE)).toList();
  }

  /** The main classes of one module, such as hudi-sql-core. */
  public static Path module(String name) {
    return only(MODULE.formatted(name));
  }

  /** The Hudi bundle that the product runs on. */
  public static Path hudiBundle() {
    return only(HUDI_BUNDLE);
  }

  /** What the product's jar holds. */
  public static List<Path> productAndItsLibraries() {
    return entries().filter(entry -> endsIn(entry, ANY_MODULE + "|" + SHADED_LIBRARY)).toList();
  }

  /** Spark and the tests, with nothing that the product's jar holds and no Hudi. */
  public static List<Path> withoutProductOrHudi() {
    String unwanted = String.join("|", ANY_MODULE, SHADED_LIBRARY, HUDI_BUNDLE);
    return entries().filter(entry -> !endsIn(entry, unwanted)).toList();
  }

  private static Path only(String pattern) {
    return entries()
        .filter(entry -> endsIn(entry, pattern))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Not on the classpath: " + pattern));
  }

  private static Stream<Path> entries() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(entry -> Path.of(entry).toAbsolutePath());
  }

  private static boolean endsIn(Path entry, String pattern) {
    return entry.toString().replace(File.separatorChar, '/').matches(".*/(" + pattern + ")");
  }
}
