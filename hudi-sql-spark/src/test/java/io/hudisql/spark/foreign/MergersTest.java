package io.hudisql.spark.foreign;

import static io.hudisql.spark.testing.TableType.MOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.TestDatabase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables whose payload decides what an upsert does. Version 9 keeps most as merge properties. */
class MergersTest {
  private static final String MODEL = "org.apache.hudi.common.model.";
  private static final String UNAVAILABLE = "__debezium_unavailable_value";

  private final TestDatabase db = new TestDatabase();

  private static Job job(Release release, String payload) {
    return new Job(release, MOR, payload)
        .writing("payload.class", MODEL + payload)
        .withoutMetadataTable();
  }

  private static String rows(String tuples) {
    return "SELECT id, CAST(a AS STRING) a, CAST(b AS STRING) b, CAST(ts AS BIGINT) ts, 'p' part FROM VALUES %s AS given(id, a, b, ts)"
        .formatted(tuples);
  }

  private static String events(String tuples) {
    return "SELECT id, a, op _change_operation_type, CAST(lsn AS BIGINT) _event_lsn, 'p' part FROM VALUES %s AS given(id, a, op, lsn)"
        .formatted(tuples);
  }

  private void assertRows(Job job, String columns, String... expected) {
    assertThat(db.rows("SELECT " + columns + " FROM t")).containsExactly(expected);
    job.stock().assertReadsSameRows(db, "t");
  }

  @Test
  void partialUpdateMode() {
    partialUpdatePayload(Release.V1_2);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"V0_15", "V1_0"})
  void partialUpdatePayload(Release release) {
    Job job = job(release, "PartialUpdateAvroPayload");
    job.fill(
        db.folder(),
        rows(
            "(1, 'a', 'b', 5), (2, 'a', NULL, 5), (3, 'a', 'b', 5), (4, 'a', 'b', 5), (IF(true, 9, NULL), NULL, NULL, IF(true, 5, NULL))"));
    job.upsert(
        db.folder(),
        rows(
            "(1, NULL, 'b2', 6), (2, 'old', 'old', IF(true, 4, NULL)), (IF(true, 9, NULL), 'a', NULL, 6)"));
    job.register(db, db.folder());
    assertRows(job, "id, a, b, ts", "1|a|b2|6", "2|a|old|5", "3|a|b|5", "4|a|b|5", "9|a|NULL|6");

    db.sql(
        "INSERT INTO t BY NAME "
            + rows(
                "(1, 'a3', NULL, 7), (5, 'new', NULL, 1), (5, NULL, 'new', 2), (9, 'late', 'late', 1)"));
    db.sql(
        "MERGE INTO t USING (%s) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *"
            .formatted(rows("(3, NULL, 'b3', 6)")));
    db.sql("UPDATE t SET a = NULL, ts = 1 WHERE id = 4");
    db.sql("DELETE FROM t WHERE id = 2");
    assertRows(
        job, "id, a, b, ts", "1|a3|b2|7", "3|a|b3|6", "4|NULL|b|1", "5|new|new|2", "9|a|late|6");
    assertThat(db.error("INSERT INTO t BY NAME " + rows("(1, 'a', 'b', NULL)")))
        .contains("HUDI_NULL_VALUE");
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void debezium(Release release) {
    Job job =
        job(release, "debezium.PostgresDebeziumAvroPayload")
            .writing("precombine.field", "_event_lsn");
    job.fill(
        db.folder(),
        events("(1, 'a', 'c', 5), (2, 'b', 'c', 5), (3, 'c', 'c', 5), (4, 'd', 'c', 5)"));
    job.upsert(
        db.folder(),
        events("(1, '%s', 'u', 6), (2, 'b', 'd', 6), (3, 'old', 'u', 4)".formatted(UNAVAILABLE)));
    job.register(db, db.folder());
    assertRows(job, "id, a, _event_lsn", "1|a|6", "3|c|5", "4|d|5");

    QueryResult counts =
        db.sql(
            "INSERT INTO t BY NAME "
                + events(
                    "(1, '%s', 'u', 7), (3, 'c', 'd', 7), (4, 'd', 'd', 1), (5, 'e', 'c', 7), (6, 'f', 'd', 7)"
                        .formatted(UNAVAILABLE)));
    assertThat(counts.rows()).containsExactly("3|1|1|1|2");
    assertRows(job, "id, a, _event_lsn", "1|a|7", "4|d|5", "5|e|7");
  }

  @Test
  void deleteMarkerOfATableThatWeCreated() {
    db.sql(
        "CREATE TABLE t (id INT, v STRING, Op STRING) USING hudi TBLPROPERTIES (primaryKey='id', type='mor', payloadClass='%sAWSDmsAvroPayload')"
            .formatted(MODEL));
    db.sql("INSERT INTO t VALUES (1, 'a', 'I'), (2, 'b', 'I'), (3, 'c', 'I'), (3, 'c', 'D')");
    db.sql("INSERT INTO t VALUES (1, 'a', 'D'), (2, 'b2', 'U')");
    assertThat(db.rows("SELECT id, v FROM t")).containsExactly("2|b2");
  }
}
