package io.hudisql.spark.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The options of {@code insertInto}, which Spark would drop. */
class InsertIntoOptionsTest {
  private final TestDatabase database = new TestDatabase();

  @BeforeEach
  void create() {
    database.sql(
        "CREATE TABLE t USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey = 'id')"
            + " AS VALUES (1, 'a'), (2, 'b') AS given(id, p)");
  }

  @Test
  void anOverwriteSparesWhatItsOptionsSay() {
    database.sql("CREATE TEMPORARY VIEW whole AS SELECT * FROM t");
    String path = "hudi.`" + database.location("t") + "`";
    int id = 3;
    for (String name :
        new String[] {"t", "spark_catalog." + database.name() + ".t", path, "whole"}) {
      write(++id + ", 'a'").mode("overwrite").option("replaceWhere", "p = 'a'").insertInto(name);
      assertThat(database.rows("SELECT * FROM t")).containsExactly("2|b", id + "|a");
    }

    write("3, 'a'").mode("overwrite").option("partitionOverwriteMode", "dynamic").insertInto("t");
    database.sql("SET spark.sql.sources.partitionOverwriteMode = dynamic");
    write("4, 'c'").mode("overwrite").insertInto("t");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("2|b", "3|a", "4|c");

    write("5, 'a'").mode("overwrite").option("partitionOverwriteMode", "static").insertInto("t");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("5|a");
  }

  @Test
  void anAppendHonoursOrRefusesEachOption() {
    for (int replay = 0; replay < 2; replay++) {
      write("3, 'a'").option("txnAppId", "job").option("txnVersion", 1).insertInto("t");
    }
    write("1, 'a'").option("hoodie.datasource.write.operation", "upsert").insertInto("t");

    assertThat(Failures.of(() -> write("4, 'a'").option("replace_where", "true").insertInto("t")))
        .contains("replaceWhere");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("1|a", "2|b", "3|a");
  }

  /** The plan that a writer makes if we do not recognise it. */
  @Test
  void anOverwriteWhoseOptionsAreLostIsRefused() {
    LogicalPlan insert =
        new InsertIntoStatement(
            Parsing.relation(List.of("t")),
            Scala.immutable(Map.of()),
            Scala.emptySeq(),
            QueryPlans.of(database.spark().sql("VALUES (3, 'a')")),
            true,
            false,
            false);
    assertThat(Failures.of(() -> QueryPlans.dataset(database.spark(), insert))).contains("writeTo");
    database.sql("INSERT OVERWRITE IDENTIFIER('t') SELECT id + 1, p FROM t");
    assertThat(database.rows("SELECT * FROM t")).containsExactly("2|a", "3|b");
  }

  @Test
  void otherNamesAreSparks() {
    database.sql("CREATE TABLE other (id INT, p STRING) USING parquet");
    write("1, 'a'").option("replace_where", "true").insertInto("other");

    assertThat(database.rows("SELECT * FROM other")).containsExactly("1|a");
    assertThat(Failures.of(() -> write("1, 'a'").insertInto("absent")))
        .contains("TABLE_OR_VIEW_NOT_FOUND");
  }

  private DataFrameWriter<Row> write(String values) {
    return database.spark().sql("VALUES (" + values + ")").write();
  }
}
