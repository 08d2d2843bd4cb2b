package io.hudisql.spark.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The built jar can lie beside Spark and any Hudi, and needs only Spark. */
class ArtifactIT {
  private static final Path JAR = BuiltArtifact.file(".jar");

  @Test
  void itHoldsNothingThatSparkOrHudiShips() throws IOException {
    Set<String> ours = filesIn(JAR);
    assertThat(ours).contains("META-INF/LICENSE", "META-INF/NOTICE");
    ours.removeIf(name -> name.startsWith("META-INF/"));

    assertThat(ours)
        .contains("io/hudisql/HudiSqlExtension.class")
        .filteredOn(name -> !name.startsWith("io/hudisql/"))
        .containsExactly("org/apache/spark/hudisql/PreferredFormat.class");
  }

  @Test
  void sparkHasEveryClassThatItNames() throws IOException {
    StringWriter report = new StringWriter();
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(new PrintWriter(report), new PrintWriter(report), "-verbose:class", JAR.toString());
    Set<String> outside =
        Pattern.compile(
                "(?m)^\\s+io\\.hudisql\\.(?!shaded|spark\\.bundle)\\S+\\s+->\\s+(\\S+)\\s+not found")
            .matcher(report.toString())
            .results()
            .map(use -> use.group(1).replace('.', '/') + ".class")
            .collect(Collectors.toCollection(TreeSet::new));
    assertThat(outside).contains("org/apache/spark/sql/SparkSession.class");

    for (Path other : BuiltArtifact.spark()) {
      outside.removeAll(filesIn(other));
    }

    // The JVM ignores an annotation whose class is missing.
    assertThat(outside).allMatch(name -> name.startsWith("org/jspecify/annotations/"));
  }

  @Test
  void itsPomStandsAloneAndBringsNoDependency() throws IOException {
    String pom = Files.readString(BuiltArtifact.file(".pom"));

    assertThat(pom).contains("<artifactId>").doesNotContain("<parent>", "${", "<dependency>");
  }

  @Test
  void sourcesAndJavadocCoverEveryModuleInIt() throws IOException {
    List<String> classes =
        List.of(
            "io/hudisql/HudiSqlExtension",
            "io/hudisql/table/error/ErrorClass",
            "io/hudisql/core/commit/Transaction",
            "io/hudisql/planner/plan/ChangePlanner",
            "io/hudisql/spark/Registrations",
            "io/hudisql/parser/StatementParser");

    assertThat(filesIn(BuiltArtifact.file("-sources.jar")))
        .containsAll(classes.stream().map(name -> name + ".java").toList());
    assertThat(filesIn(BuiltArtifact.file("-javadoc.jar")))
        .containsAll(classes.stream().map(name -> name + ".html").toList());
  }

  private static Set<String> filesIn(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .filter(entry -> !entry.isDirectory())
          .map(ZipEntry::getName)
          .collect(Collectors.toCollection(HashSet::new));
    }
  }
}
