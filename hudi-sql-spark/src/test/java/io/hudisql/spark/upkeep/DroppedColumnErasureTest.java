package io.hudisql.spark.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DroppedColumnErasureTest {
  private static final String SECRET = "zq-secret";

  private final TestDatabase database = new TestDatabase();

  @Test
  void columnAndNestedFieldsAreErased() throws IOException {
    database.sql(
        """
        CREATE TABLE t (id INT, mail STRING, s STRUCT<a: INT, b: STRING>, l ARRAY<STRUCT<a: INT, b: STRING>>,
          m MAP<STRING, STRUCT<a: INT, b: STRING>>, p INT) USING hudi PARTITIONED BY (p) TBLPROPERTIES (primaryKey='id')
        """);
    database.sql(
        """
        INSERT INTO t SELECT 1, 'zq-secret-mail', named_struct('a', 1, 'b', 'zq-secret-s'),
          array(named_struct('a', 1, 'b', 'zq-secret-l')), map('k', named_struct('a', 1, 'b', 'zq-secret-m')), 1
        """);
    database.sql("ALTER TABLE t DROP COLUMNS (mail, s.b)");
    assertErased(SECRET + "-mail", SECRET + "-s");
    database.sql("ALTER TABLE t DROP COLUMN l.element.b");
    assertErased(SECRET + "-l");
    database.sql("ALTER TABLE t DROP COLUMN m.value.b");
    assertErased(SECRET);

    assertThat(database.rows("VACUUM t RETAIN 0 HOURS DRY RUN")).isEmpty();
  }

  @Tag("long")
  @OnBothTableTypes
  void columnWhoseNameCameBackIsErased(TableType type) throws IOException {
    database.sql(
        "CREATE TABLE t (id INT, v INT, mail STRING) USING hudi TBLPROPERTIES (primaryKey='id', "
            + type.property()
            + ")");
    database.sql("INSERT INTO t VALUES (1, 1, '" + SECRET + "'), (2, 2, 'other')");
    database.sql("CREATE INDEX record_index ON t (id)");
    database.sql("CREATE INDEX by_mail ON t (mail)");
    database.sql("DROP INDEX by_mail ON t");
    database.sql("ALTER TABLE t DROP COLUMN mail");
    database.sql("ALTER TABLE t ADD COLUMN mail STRING");
    database.sql("UPDATE t SET v = 3 WHERE id = 2");

    assertErased(SECRET);
  }

  @Tag("long")
  @Test
  void columnLostToRestoreOrReplaceIsErased() throws IOException {
    database.sql("CREATE TABLE t (id INT, v INT) USING hudi TBLPROPERTIES (primaryKey='id')");
    database.sql("INSERT INTO t VALUES (1, 1)");
    String narrow = database.version("t");
    database.sql("ALTER TABLE t ADD COLUMN mail STRING");
    database.sql("UPDATE t SET mail = '" + SECRET + "'");
    database.sql("RESTORE t VERSION AS OF " + narrow);
    assertErased(SECRET);

    database.sql("CREATE TABLE u (id INT, mail STRING) USING hudi TBLPROPERTIES (primaryKey='id')");
    database.sql("INSERT INTO u VALUES (1, '" + SECRET + "')");
    database.sql("DROP TABLE t");
    database.sql("ALTER TABLE u RENAME TO t");
    database.sql("REPLACE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT 1 AS id");
    assertErased(SECRET);
  }

  private void assertErased(String... secrets) throws IOException {
    List<String> rows = database.rows("SELECT *, _hoodie_commit_time FROM t");
    for (String secret : secrets) {
      assertThat(Traces.of(secret, database.location("t"))).as(secret).isNotEmpty();
    }
    assertThat(database.rows("VACUUM t RETAIN 0 HOURS").get(0)).endsWith("|NULL");
    for (String secret : secrets) {
      assertThat(Traces.of(secret, database.location("t"))).as(secret).isEmpty();
    }
    assertThat(database.rows("SELECT *, _hoodie_commit_time FROM t")).isEqualTo(rows);
  }
}
