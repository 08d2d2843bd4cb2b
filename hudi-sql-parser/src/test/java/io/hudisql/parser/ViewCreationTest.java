package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewCreationTest {
  @Test
  void becomesACreateTableWithAllElseInItsPlace() {
    ViewCreation view =
        ViewCreation.of(
                "/* as */ create or replace materialized view d.as using HUDI comment 'as' as select 1 as a; -- end")
            .orElseThrow();

    assertThat(view.plainSql())
        .isEqualTo(
            "/* as */ create or replace TABLE             d.as using HUDI comment 'as' as select 1 as a; -- end");
    assertThat(view.query()).isEqualTo("select 1 as a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE MATERIALIZED VIEW v AS SELECT * FROM a JOIN b USING hudi",
        "CREATE MATERIALIZED VIEW v USING parquet COMMENT 'USING hudi' AS SELECT 1",
        "CREATE TABLE materialized USING hudi AS SELECT 1"
      })
  void anyOtherStatementStaysSparks(String sql) {
    assertThat(ViewCreation.of(sql)).isEmpty();
  }

  @Test
  void needsAQuery() {
    assertThatThrownBy(() -> ViewCreation.of("CREATE MATERIALIZED VIEW v USING hudi"))
        .hasMessageContaining("expected AS and a query");
  }
}
