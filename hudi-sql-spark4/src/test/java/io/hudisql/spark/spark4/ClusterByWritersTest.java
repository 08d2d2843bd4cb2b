package io.hudisql.spark.spark4;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Spark 4's {@code clusterBy}, which skips the parser. */
class ClusterByWritersTest {
  private final TestDatabase database = new TestDatabase();
  private final Dataset<Row> rows = database.spark().sql("SELECT 1 AS a, 2 AS b");

  private List<String> clustering(String table) {
    return database.rows("SHOW TBLPROPERTIES " + table + " ('clusteringColumns')");
  }

  @Test
  void eachWriterDeclaresItAndNoneContradictsIt() throws Exception {
    String path = database.folder().resolve("t").toString();
    rows.write().format("hudi").clusterBy("b").saveAsTable("saved");
    rows.writeTo("written").using("hudi").clusterBy("b").createOrReplace();
    rows.write().format("hudi").clusterBy("b").save(path);
    for (String table : List.of("saved", "written", "hudi.`" + path + "`")) {
      assertThat(clustering(table)).containsExactly("clusteringColumns|[[\"b\"]]");
    }

    rows.write().format("hudi").clusterBy("b").mode("append").saveAsTable("saved");
    rows.write().format("hudi").clusterBy("b").mode("append").save(path);
    var other = rows.write().format("hudi").clusterBy("a").mode("append");
    assertThat(Failures.of(() -> other.saveAsTable("saved"))).contains("CLUSTER BY [a]");
    assertThat(Failures.of(() -> other.save(path))).contains("CLUSTER BY [a]");
  }
}
