package io.hudisql.spark;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import io.hudisql.spark.testing.TestClasspath;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT = classesIn(TestClasspath.product());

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
  @ValueSource(strings = {"hudi-sql-core", "hudi-sql-parser"})
  void moduleUsesNoSpark(String module) {
    noClasses()
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.apache.spark..", "scala..")
                // Hudi's bundle puts its Spark classes on core's classpath.
                .or(nameMatching("org\\.apache\\.hudi\\..*Spark.*")))
        .because("every Spark line shares the module")
        .check(classesIn(List.of(TestClasspath.module(module))));
  }

  @Test
  void nothingOfOursLivesInAnotherProjectsPackage() {
    classes().should().resideInAPackage("io.hudisql..").check(PRODUCT);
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
  @ValueSource(strings = {"core", "spark"})
  void packagesHaveNoCycles(String part) {
    slices().matching("io.hudisql." + part + ".(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  private static JavaClasses classesIn(List<Path> entries) {
    return new ClassFileImporter()
        .importLocations(entries.stream().map(entry -> Location.of(entry.toUri())).toList());
  }
}
