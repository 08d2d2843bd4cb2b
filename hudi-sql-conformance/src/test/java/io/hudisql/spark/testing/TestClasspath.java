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
  private static final String PACKED = "target/packed";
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

  /** The bundle that stands for stock Hudi: the one beside the product, unless another is named. */
  public static Path hudiBundle() {
    String named = System.getProperty("hudisql.stock.bundle");
    return named == null ? only(stockEntries(), HUDI_BUNDLE) : Path.of(named);
  }

  /** What the product's jar holds. */
  public static Path packed() {
    return only(PACKED);
  }

  /** Spark and the tests, with nothing that the product's jar holds and no Hudi. */
  public static List<Path> withoutProductOrHudi() {
    return withoutProductOrHudi(entries());
  }

  /** The Spark that stock Hudi runs on, with the tests. */
  static List<Path> ofStockSpark() {
    return withoutProductOrHudi(stockEntries());
  }

  /** This JVM's, unless it runs a Spark that Hudi has no bundle for. */
  private static Stream<Path> stockEntries() {
    String named = System.getProperty("hudisql.stock.classpath");
    return named == null ? entries() : entries(named);
  }

  private static List<Path> withoutProductOrHudi(Stream<Path> entries) {
    String unwanted = String.join("|", ANY_MODULE, PACKED, SHADED_LIBRARY, HUDI_BUNDLE);
    return entries.filter(entry -> !endsIn(entry, unwanted)).toList();
  }

  private static Path only(String pattern) {
    return only(entries(), pattern);
  }

  private static Path only(Stream<Path> entries, String pattern) {
    return entries
        .filter(entry -> endsIn(entry, pattern))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Not on the classpath: " + pattern));
  }

  private static Stream<Path> entries() {
    return entries(System.getProperty("java.class.path"));
  }

  private static Stream<Path> entries(String classpath) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(classpath)
        .map(entry -> Path.of(entry).toAbsolutePath());
  }

  private static boolean endsIn(Path entry, String pattern) {
    return entry.toString().replace(File.separatorChar, '/').matches(".*/(" + pattern + ")");
  }
}
