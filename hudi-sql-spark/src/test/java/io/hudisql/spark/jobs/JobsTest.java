package io.hudisql.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.Failures;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.TableFolder;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a write by path promises beyond doing as Hudi does. The session has no Kryo. */
class JobsTest {
  private final TestDatabase db = new TestDatabase();
  private final Path path = db.folder().resolve("t");
  private final String table = "hudi.`" + path + "`";

  @Test
  void modesAndHistory() {
    write("errorifexists", "1 id, 'a' v, 'x' p", "key=id").partitionBy("p").save(path.toString());
    String first = db.version(table);
    assertThat(Failures.of(() -> save("errorifexists", "2 id, 'b' v, 'x' p", "")))
        .contains("HUDI_LOCATION_IN_USE");
    save("ignore", "2 id, 'b' v, 'x' p", "");
    assertThat(Failures.of(() -> save("overwrite", "2 id, 'b' v, 'x' p", "key=v")))
        .contains("HUDI_SCHEMA_MISMATCH", "'id'");
    assertThat(Failures.of(() -> save("overwrite", "1 id, 'x' p", "op=delete")))
        .contains("append mode");
    assertThat(Failures.of(() -> save("append", "1 id, 'x' p", ""))).contains("lacks its column v");
    assertThat(db.version(table)).isEqualTo(first);

    save("overwrite", "3 id, 1.5D w, 'y' p", "_source=run7");

    assertThat(db.rows("SELECT _hoodie_partition_path, * FROM " + table))
        .containsExactly("y|3|1.5|y");
    assertThat(db.rows("SELECT * FROM " + table + " VERSION AS OF " + first))
        .containsExactly("1|a|x");
    assertThat(path.resolve(".hoodie/timeline"))
        .isDirectoryContaining(file -> holds(file, "_source") && holds(file, "run7"));
  }

  @Test
  void anOverwriteGivesTheTableTheJobsName() {
    save("append", "1 id, 'x' p", "key=id partition=p hoodie.database.name=old");
    String first = db.version(table);
    String renamed = "key=id hoodie.table.name=rides hoodie.database.name=lake";
    assertThat(Failures.of(() -> save("append", "2 id, 'x' p", renamed))).contains("'trips'");

    save("overwrite", "2 id, 'x' p", renamed);
    save("append", "3 id, 'x' p", renamed);

    assertThat(db.rows("SELECT id FROM " + table)).containsExactly("2", "3");
    assertThat(db.rows("SELECT id FROM " + table + " VERSION AS OF " + first)).containsExactly("1");
    assertThat(Failures.of(() -> save("overwrite", "4 id", renamed)))
        .contains("lacks p", "another path");
    assertThat(Failures.of(() -> save("overwrite", "explode(array(4, 4)) id, 'x' p", "")))
        .contains("HUDI_DUPLICATE_KEY");
  }

  @Test
  void aWriteByNameSyncsOnlyThatName() {
    String sync = " hoodie.datasource.hive_sync.";
    String own =
        "key=id" + sync + "enable=true" + sync + "table=T" + sync + "database=" + db.name();
    assertThat(Failures.of(() -> write("append", "1 id", own).saveAsTable("u")))
        .contains("hive_sync.table", "save(path)");
    // The job's hoodie.table.name is not t, and need not be.
    write("append", "1 id", own).saveAsTable("t");
    write("append", "2 id", own).saveAsTable("t");

    for (String other :
        List.of(
            sync + "table=u",
            sync + "database=lake",
            sync + "metastore.uris=thrift://127.0.0.1:1",
            " hoodie.meta.sync.client.tool.class=other.Tool")) {
      String option = other.trim().split("=", -1)[0];
      assertThat(Failures.of(() -> write("overwrite", "3 id", own + other).saveAsTable("t")))
          .contains("HUDI_SETTING_REFUSED", option);
      assertThat(Failures.of(() -> write("append", "3 id", own + other).insertInto("t")))
          .containsIgnoringCase(option);
    }
    assertThat(db.rows("SELECT * FROM t")).containsExactly("1", "2");
  }

  @Test
  void aTableWithoutPartitionsIsReplacedOnlyIfItGetsRows() {
    save("append", "explode(array(1, 2)) id", "key=id");
    save("append", "3 id WHERE false", "op=insert_overwrite");
    assertThat(db.rows("SELECT * FROM " + table)).containsExactly("1", "2");

    save("append", "explode(array(2, 3)) id", "op=insert_overwrite");
    assertThat(db.rows("SELECT * FROM " + table)).containsExactly("2", "3");
  }

  @Test
  void aDeleteMayNameHudisEmptyPayload() {
    save("append", "explode(array(1, 2)) id", "key=id");
    save("append", "1 id", "op=delete payload=~common.model.EmptyHoodieRecordPayload");
    assertThat(db.rows("SELECT * FROM " + table)).containsExactly("2");
  }

  @Test
  void theJobDecidesAndNotTheSessionOrAnEarlierJob() {
    db.sql("SET hoodie.datasource.write.operation = bulk_insert");
    save(
        "append",
        "1 id, 'a' v, 'x' p",
        "key=id partition=p hoodie.datasource.insert.dup.policy=drop");
    save(
        "append",
        "1 id, 'b' v, 'x' p",
        "hoodie.index.type=BLOOM hoodie.bloom.index.filter.type=SIMPLE");
    assertThat(db.rows("SELECT * FROM " + table)).containsExactly("1|b|x");

    save("append", "1 id, 'c' v, 'y' p", "hoodie.index.type=GLOBAL_BLOOM");
    assertThat(db.rows("SELECT * FROM " + table)).containsExactly("1|c|y");
  }

  @Test
  void theJobsPayloadCountsWhereOldHudiRecordedNone() throws IOException {
    save("append", "1 id, 5 ts", "key=id order=ts hoodie.write.table.version=6");
    Path properties = path.resolve(".hoodie/hoodie.properties");
    Files.writeString(
        properties, Files.readString(properties).replaceAll(".*(payload|merge).*\n", ""));
    Files.deleteIfExists(path.resolve(".hoodie/.hoodie.properties.crc"));

    save("append", "1 id, 4 ts", "payload=~common.model.OverwriteWithLatestAvroPayload");

    assertThat(db.rows("SELECT * FROM " + table)).containsExactly("1|4");
  }

  @Test
  void aWriteThatIsRefusedLeavesNoTable() {
    assertThat(Failures.of(() -> save("append", "1 id", "hoodie.clustering.inline=true")))
        .contains("hoodie.clustering.inline");
    assertThat(Failures.of(() -> save("append", "1 id", "key=uuid")))
        .contains("lacks the column uuid");
    assertThat(Failures.of(() -> save("append", "now() at", "partition=at")))
        .contains("by a timestamp");
    assertThat(Failures.of(() -> save("append", "int(NULL) id", "key=id")))
        .contains("HUDI_NULL_KEY");
    String sync = "hoodie.datasource.hive_sync.enable=true hoodie.meta.sync.client.tool.class=";
    assertThat(Failures.of(() -> save("append", "1 id", sync + "absent.Tool")))
        .contains("absent.Tool");
    assertThat(path).doesNotExist();
  }

  @Tag("long")
  @Test
  void theRemainsOfHudisFailedFirstWriteAreNamed() {
    Failures.of(() -> StockHudi.current().save("SELECT 1 id", path, BriefOptions.of("key=absent")));
    assertThat(Failures.of(() -> save("append", "1 id", "key=id")))
        .contains("no table with columns");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "hoodie.write.concurrency.mode=optimistic_concurrency_control hoodie.cleaner.policy.failed.writes=LAZY hoodie.write.lock.provider=~client.transaction.lock.InProcessLockProvider",
        "hoodie.cleaner.policy=KEEP_LATEST_COMMITS hoodie.cleaner.commits.retained=2 hoodie.keep.min.commits=3 hoodie.keep.max.commits=4 hoodie.consistency.check.enabled=true className=~",
        "hoodie.table.services.enabled=false type=MERGE_ON_READ hoodie.populate.meta.fields=false hoodie.datasource.query.type=snapshot",
        "~keygenerator.type=COMPLEX ~drop.partition.columns=true hoodie.schema.on.read.enable=true ~reconcile.schema=true",
        "payload=~common.model.AWSDmsAvroPayload hoodie.payload.ordering.field=ts hoodie.parquet.compression.codec=snappy"
      })
  void commonOptionsKeepAJobHere(String options) {
    for (int ts = 1; ts <= 2; ts++) {
      save(
          "append", "1 id, 'U' Op, " + ts + " ts, 'x' p", "key=id partition=p order=ts " + options);
    }
    assertThat(db.rows("SELECT id, ts, p FROM " + table)).containsExactly("1|2|x");
  }

  @Tag("long")
  @Test
  void aJobGoesOnCleaningATableThatHudiMade() {
    StockHudi.current().save("SELECT 1 id, 0 v", path, BriefOptions.of("key=id"));
    for (int v = 1; v < 20; v++) {
      save("append", "1 id, " + v + " v", "");
    }
    db.sql("ALTER TABLE " + table + " ADD COLUMN w INT");
    assertThat(new TableFolder(path).baseFiles()).hasSizeBetween(11, 12);
  }

  @Test
  void writesByNameTakeEveryOperationAndReplace() throws Exception {
    db.spark()
        .range(3)
        .selectExpr("id", "id % 2 p")
        .writeTo("t")
        .using("hudi")
        .tableProperty("hoodie.datasource.write.partitionpath.field", "p")
        .tableProperty("primaryKey", "id")
        .createOrReplace();
    String first = db.version("t");
    write("append", "0 id, 0 p", "op=delete hoodie.table.name=t").saveAsTable("t");
    write("append", "5 id, 1 p", "op=insert_overwrite hoodie.table.name=t").saveAsTable("t");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2|0", "5|1");

    write(
            "append",
            "explode(array(1, 1)) id",
            "key=id op=insert_overwrite hoodie.combine.before.insert=true")
        .saveAsTable("u");
    assertThat(db.rows("SELECT * FROM u")).containsExactly("1");

    db.spark().sql("SELECT 'new' v").writeTo("t").using("hudi").createOrReplace();

    assertThat(db.rows("SELECT * FROM t")).containsExactly("new");
    assertThat(db.rows("SELECT count(*) FROM t VERSION AS OF " + first)).containsExactly("3");
    assertThat(Failures.of(() -> db.spark().range(1).writeTo("absent").using("hudi").replace()))
        .contains("TABLE_OR_VIEW_NOT_FOUND");
  }

  private static boolean holds(Path file, String text) {
    try {
      return Files.isRegularFile(file)
          && Files.readString(file, StandardCharsets.ISO_8859_1).contains(text);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void save(String mode, String values, String options) {
    write(mode, values, options).save(path.toString());
  }

  private DataFrameWriter<Row> write(String mode, String values, String options) {
    return db.spark()
        .sql("SELECT " + values)
        .write()
        .format("hudi")
        .mode(mode)
        .options(BriefOptions.of(options));
  }
}
