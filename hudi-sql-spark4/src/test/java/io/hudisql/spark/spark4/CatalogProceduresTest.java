package io.hudisql.spark.spark4;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.Test;

/** Spark 4 has a CALL of its own, for catalogs that have procedures. */
class CatalogProceduresTest {
  private final TestDatabase database = new TestDatabase();

  @Test
  void aCatalogKeepsItsProcedures() {
    database.sql("SET spark.sql.catalog.lake=" + Lake.class.getName());
    assertThat(database.error("CALL lake.system.help()")).contains("the lake was asked for help");
    assertThat(database.error("CALL lake.system.tidy()")).contains("the lake was asked for tidy");
    assertThat(database.error("CALL system.tidy()")).contains("HUDI_PROCEDURE_NOT_FOUND");
    assertThat(database.rows("CALL help()").toString()).contains("show_commits");
  }

  public static final class Lake implements ProcedureCatalog {
    @Override
    public UnboundProcedure loadProcedure(Identifier procedure) {
      throw new UnsupportedOperationException("the lake was asked for " + procedure.name());
    }

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {}

    @Override
    public String name() {
      return "lake";
    }
  }
}
