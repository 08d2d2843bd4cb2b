package io.hudisql.spark;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import io.hudisql.spark.testing.TestClasspath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT = classesIn(TestClasspath.product());

  private static final List<String> MODULES =
      List.of("table", "core", "parser", "planner", "spark", "spark2", "spark3", "spark4");
  private static final String ENTRY_POINT = "io/hudisql/HudiSqlExtension.java";

  /** What Hudi keeps among its commands, but is ours to reuse. */
  private static final DescribedPredicate<JavaClass> REUSABLE =
      resideInAPackage("org.apache.spark.sql.hudi.command.procedures..")
          .or(nameMatching(".*(KeyGenerator|RecordMerger)\\$?"));

  private static final DescribedPredicate<JavaClass> HUDI_SQL_LAYER =
      resideInAnyPackage(
              "org.apache.spark.sql.hudi.analysis..",
              "org.apache.spark.sql.hudi.catalog..",
              "org.apache.spark.sql.hudi.command..")
          .or(
              nameMatching(
                  "org\\.apache\\..*\\.(HoodieSparkSessionExtension|HoodieCatalogTable"
                      + "|HoodieSparkSqlWriter|ExpressionPayload).*"))
          .and(DescribedPredicate.not(REUSABLE))
          .as("belong to Hudi's SQL layer");

  /** All but the public API, the holders of values, and errors. */
  private static final DescribedPredicate<JavaClass> SPARK_INTERNALS =
      resideInAnyPackage("org.apache.spark.sql.catalyst..", "org.apache.spark.sql.execution..")
          .and(DescribedPredicate.not(nameMatching(".*(Row|ArrayData|MapData|Vector|Exception)")));

  @ParameterizedTest
  @ValueSource(strings = {"table", "core", "parser"})
  void moduleUsesNoSpark(String module) {
    noClasses()
        .that()
        .resideInAPackage("io.hudisql." + module + "..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.apache.spark..", "scala..")
                // Hudi's bundle puts its Spark classes on core's classpath.
                .or(nameMatching("org\\.apache\\.hudi\\..*Spark.*")))
        .because("every Spark line shares the module")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "table, table",
    "parser, parser",
    "core, table|core",
    "planner, table|planner",
    "spark, table|core|parser|planner|spark",
    "spark2, table|parser|planner|spark2",
    "spark3, table|core|parser|planner|spark|spark3",
    "spark4, table|core|parser|planner|spark|spark4"
  })
  void moduleUsesOnlyThoseBeneathIt(String module, String allowed) throws IOException {
    Pattern ours = Pattern.compile("\\bio\\.hudisql\\.([a-z]\\w*)\\.");
    List<String> used = new ArrayList<>();
    for (String file : sourcesOf(module)) {
      ours.matcher(Files.readString(sourceRoot(module).resolve(file)))
          .results()
          .forEach(name -> used.add(name.group(1)));
    }
    assertThat(used).contains(module).allMatch(name -> name.matches(allowed));
  }

  @Test
  void eachModuleHasPackagesOfItsOwn() throws IOException {
    for (String module : MODULES) {
      assertThat(sourcesOf(module))
          .filteredOn(file -> !file.equals(ENTRY_POINT))
          .filteredOn(file -> !file.endsWith("/PreferredFormat.java"))
          .allMatch(file -> file.startsWith("io/hudisql/" + module + "/"));
    }
  }

  @Test
  void onlyTheEntryPointOccursInTwoModules() throws IOException {
    Map<String, List<String>> owners = new TreeMap<>();
    for (String module : MODULES) {
      sourcesOf(module)
          .forEach(file -> owners.computeIfAbsent(file, unused -> new ArrayList<>()).add(module));
    }
    owners.values().removeIf(modules -> modules.size() == 1);
    assertEquals(Map.of(ENTRY_POINT, List.of("spark2", "spark3", "spark4")), owners);
  }

  @Test
  void noPomListsSourceFiles() throws IOException {
    for (String folder :
        Stream.concat(MODULES.stream().map("hudi-sql-"::concat), Stream.of(".", "build/line"))
            .toList()) {
      assertThat(Files.readString(Path.of("..", folder, "pom.xml")))
          .as(folder)
          .doesNotContainPattern("/\\w+\\.java");
    }
  }

  @Test
  void nothingOfOursLivesInAnotherProjectsPackage() {
    // Spark chooses among sources of one name by their packages.
    classes()
        .that()
        .doNotHaveSimpleName("PreferredFormat")
        .should()
        .resideInAPackage("io.hudisql..")
        .check(PRODUCT);
  }

  @Test
  void productDoesNotUseHudisSqlLayer() {
    noClasses()
        .should()
        .dependOnClassesThat(HUDI_SQL_LAYER)
        .because("it turns statements into upserts, and demands Kryo")
        .check(PRODUCT);
  }

  @Test
  void onlyOnePackageCallsTheBundlesProceduresAndHiveSync() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.hudisql.spark.bundle")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "org.apache.spark.sql.hudi.command.procedures..",
                    "org.apache.hudi.hive..",
                    "org.apache.hudi.sync..")
                .or(nameMatching(".*HoodieCLIUtils.*")))
        .because("our jar does not carry them")
        .check(PRODUCT);
  }

  @Test
  void onlyTheThinLayerBuildsWhatIsInternalToSpark() {
    List<String> outside =
        PRODUCT.stream()
            .filter(type -> !type.getPackageName().endsWith(".compat"))
            .flatMap(type -> type.getAccessesFromSelf().stream())
            .filter(access -> access.getName().matches("<init>|copy|makeCopy"))
            .filter(access -> SPARK_INTERNALS.test(access.getTargetOwner()))
            .filter(
                access ->
                    !access.getOriginOwner().isAssignableTo(access.getTargetOwner().getName()))
            .map(access -> access.getDescription())
            .toList();
    assertEquals(List.of(), outside, "their parameters differ between releases and vendors");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "core", "planner", "spark"})
  void packagesHaveNoCycles(String part) {
    // A nested package counts once as part of its parent, and once on its own.
    for (String slice : List.of(".(*)..", ".(**)")) {
      slices().matching("io.hudisql." + part + slice).should().beFreeOfCycles().check(PRODUCT);
    }
  }

  private static JavaClasses classesIn(List<Path> entries) {
    return new ClassFileImporter()
        .importLocations(entries.stream().map(entry -> Location.of(entry.toUri())).toList());
  }

  private static Path sourceRoot(String module) {
    return Path.of("../hudi-sql-" + module, "src/main/java");
  }

  private static List<String> sourcesOf(String module) throws IOException {
    try (Stream<Path> files = Files.walk(sourceRoot(module))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> sourceRoot(module).relativize(file).toString().replace('\\', '/'))
          .toList();
    }
  }
}
