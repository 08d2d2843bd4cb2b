package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.SqlEngine;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** CALL with no class of Hudi's on the classpath. */
@Tag("long")
class ProceduresWithoutBundleTest {
  @Test
  void oursRunAndTheOthersSayWhatTheyNeed() throws Exception {
    OwnJvm.runWithoutBundle(Scenario.class);
  }

  static final class Scenario {
    private Scenario() {}

    public static void main(String[] args) {
      OwnJvm.exitAfter(
          () -> {
            SqlEngine sql = OwnJvm.engine(OwnJvm.spark(Map.of()));
            sql.sql("CREATE TABLE t USING hudi AS SELECT 1 AS id");
            assertThat(sql.rows("CALL run_clustering('t', order => 'id')").toString())
                .contains("COMPLETED");
            assertThat(sql.rows("CALL show_commits('t')")).hasSize(2);
            assertThat(sql.rows("CALL help()").toString()).contains("run_clean", "show_fsview_all");
            assertThat(sql.error("CALL show_fsview_all('t')"))
                .contains("HUDI_BUNDLE_UNSUPPORTED", "show_fsview_all");
            assertThat(sql.error("CALL repair_deduplicate('t', '', 'repaired')"))
                .contains("HUDI_BUNDLE_UNSUPPORTED");
            assertThat(sql.error("CALL no_such_thing()")).contains("HUDI_PROCEDURE_NOT_FOUND");
          });
    }
  }
}
