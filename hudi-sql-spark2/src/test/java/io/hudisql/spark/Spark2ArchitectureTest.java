package io.hudisql.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import io.hudisql.spark.testing.TestClasspath;
import org.junit.jupiter.api.Test;

class Spark2ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importLocations(
              TestClasspath.product().stream().map(entry -> Location.of(entry.toUri())).toList());

  @Test
  void nothingOfOursLivesInAnotherProjectsPackage() {
    classes().should().resideInAPackage("io.hudisql..").check(PRODUCT);
  }

  @Test
  void productDoesNotUseHudisSqlLayer() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.apache\\.spark\\.sql\\.hudi\\..*|org\\.apache\\..*\\.(HoodieCatalogTable|HoodieSparkSqlWriter).*")
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.hudisql.spark2.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }
}
