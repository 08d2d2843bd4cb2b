package io.hudisql.spark.foreign;

import static io.hudisql.spark.foreign.ResumedStream.HUDIS;
import static io.hudisql.spark.foreign.ResumedStream.OURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hudi's streaming source and ours follow our statements, and give each change once. */
class StreamingReadTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void eachSourceResumesTheOthersCheckpoint() {
    cdcModeGivesEachChangeOnce(TableType.COW, 9, List.of(OURS, HUDIS));
  }

  @Test
  void andTheOtherWayRound() {
    theDefaultModeGivesEachWrittenRowOnce(TableType.MOR, 9, List.of(HUDIS, OURS));
  }

  @Tag("long")
  @Test
  void aStreamKeepsItsStartAndOutlivesCleaning() {
    create(TableType.COW, 9, ", 'hoodie.table.cdc.enabled'='true'");
    ResumedStream stream = ResumedStream.ofChanges(db).by(List.of(OURS)).from("latest");
    assertThat(stream.catchUp()).isEmpty();
    db.sql("UPDATE t SET v = 'a2' WHERE id = 1");
    assertThat(stream.catchUp()).containsExactly("u|a|a2");
    db.sql("VACUUM t RETAIN 0 HOURS");
    db.sql("DELETE FROM t WHERE id = 1");
    assertThat(stream.catchUp()).containsExactly("d|a2|null");
  }

  static Stream<Object[]> sources() {
    return Stream.of(TableType.values())
        .flatMap(
            type ->
                Stream.of(
                    new Object[] {type, 9, List.of(HUDIS)},
                    new Object[] {type, 9, List.of(OURS)},
                    new Object[] {type, 6, List.of(OURS)}));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("sources")
  void cdcModeGivesEachChangeOnce(TableType type, int version, List<String> sources) {
    create(type, version, ", 'hoodie.table.cdc.enabled'='true'");
    ResumedStream stream = ResumedStream.ofChanges(db).by(sources);
    db.sql("UPDATE t SET v = 'a2' WHERE id = 1");
    assertThat(stream.catchUp())
        .containsExactly("i|null|a", "i|null|b", "i|null|c", "i|null|d", "u|a|a2");

    db.sql("DELETE FROM t WHERE id = 2");
    merge();
    assertThat(stream.catchUp()).containsExactly("d|b|null", "d|c|null", "i|null|e", "u|a2|a3");

    optimize();
    db.sql("UPDATE t SET v = 'e2' WHERE id = 5");
    db.sql("INSERT OVERWRITE t PARTITION (p = 'x') VALUES (6, 'f')");
    db.sql("DELETE FROM t WHERE p = 'y'");
    assertThat(stream.catchUp())
        .containsExactly("d|a3|null", "d|d2|null", "d|e2|null", "i|null|f", "u|d|d2", "u|e|e2");
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("sources")
  void theDefaultModeGivesEachWrittenRowOnce(TableType type, int version, List<String> sources) {
    create(type, version, "");
    ResumedStream stream = ResumedStream.ofRows(db, "id", "v").by(sources);
    assertThat(stream.catchUp()).containsExactly("1|a", "2|b", "3|c", "4|d");

    db.sql("UPDATE t SET v = 'b2' WHERE id = 2");
    merge();
    assertThat(stream.catchUp()).containsExactly("1|a3", "2|b2", "5|e");

    db.sql("UPDATE t SET v = 'e2' WHERE id = 5");
    optimize();
    assertThat(stream.catchUp()).containsExactly("4|d2", "5|e2");

    db.sql("INSERT OVERWRITE t PARTITION (p = 'y') VALUES (6, 'f')");
    assertThat(stream.catchUp()).containsExactly("6|f");
  }

  private void create(TableType type, int version, String properties) {
    db.sql(
        """
        CREATE TABLE t (id INT, v STRING, p STRING) USING hudi PARTITIONED BY (p)
        TBLPROPERTIES (primaryKey='id', 'hoodie.write.table.version'='%s', %s%s)"""
            .formatted(version, type.property(), properties));
    db.sql("INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'x'), (3, 'c', 'x'), (4, 'd', 'y')");
  }

  /** Its new row gets a file group of its own, so that OPTIMIZE has two to join. */
  private void merge() {
    db.sql("SET hoodie.parquet.small.file.limit=0");
    db.sql(
        """
        MERGE INTO t USING (VALUES (1, 'a3', 'x'), (3, NULL, 'x'), (5, 'e', 'x') AS given(id, v, p)) s
        ON t.id = s.id AND t.p = s.p
        WHEN MATCHED AND s.v IS NULL THEN DELETE
        WHEN MATCHED THEN UPDATE SET v = s.v
        WHEN NOT MATCHED THEN INSERT *""");
    db.sql("RESET hoodie.parquet.small.file.limit");
  }

  /** Joins the two groups of one partition, and on merge-on-read compacts the other's log. */
  private void optimize() {
    db.sql("UPDATE t SET v = concat(v, '2') WHERE id = 4");
    assertThat(db.rows("OPTIMIZE t").get(0)).doesNotStartWith("0|");
  }
}
