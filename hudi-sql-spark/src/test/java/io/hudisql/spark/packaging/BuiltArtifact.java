package io.hudisql.spark.packaging;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What {@code mvn install} would install. Failsafe says where it is. */
final class BuiltArtifact {
  private BuiltArtifact() {}

  /** One of its files, such as that ending in {@code -sources.jar}. */
  static Path file(String ending) {
    return Path.of(System.getProperty("hudisql.artifact") + ending);
  }

  static String coordinates() {
    return System.getProperty("hudisql.coordinates");
  }

  /** The jars of Spark, without those of the tests. */
  static List<Path> spark() throws IOException {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(Files.readString(file("").resolveSibling("spark.classpath")))
        .map(Path::of)
        .filter(path -> path.toString().endsWith(".jar"))
        .toList();
  }
}
