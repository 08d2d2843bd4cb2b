package io.hudisql.spark.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.plugins.LargestMerger;
import com.example.plugins.PrefixingKeys;
import com.example.plugins.SummingPayload;
import io.hudisql.spark.testing.OnBothTableTypes;
import io.hudisql.spark.testing.StockHudi;
import io.hudisql.spark.testing.StoredNames;
import io.hudisql.spark.testing.TableType;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hudi.client.transaction.lock.InProcessLockProvider;
import org.apache.hudi.common.config.LockConfiguration;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.util.SerializationUtils;
import org.junit.jupiter.api.Test;

/** The jar's Hudi has private names, which neither tables nor users' classes notice. */
class CarriedHudiTest {
  private static final String PRIVATE = "io.hudisql.shaded.";

  private final TestDatabase db = new TestDatabase();

  private void create(String properties) {
    db.sql(
        "CREATE TABLE t (id INT, n INT) USING hudi TBLPROPERTIES (primaryKey='id', %s)"
            .formatted(properties));
    db.sql("INSERT INTO t VALUES (1, 5), (2, 5)");
  }

  @OnBothTableTypes
  void aUsersPayloadDecides(TableType type) {
    create(type.property() + ", payloadClass='" + SummingPayload.class.getName() + "'");
    db.sql("INSERT INTO t VALUES (1, 2)");

    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|7", "2|5");
    assertThat(db.rows("SELECT id FROM t WHERE n > 5")).containsExactly("1");
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  void aUsersMergerDecides() {
    create(
        "recordMergeMode='CUSTOM', recordMergeStrategyId='%s', 'hoodie.write.record.merge.custom.implementation.classes'='%s'"
            .formatted(LargestMerger.STRATEGY, LargestMerger.class.getName()));
    db.sql("INSERT INTO t VALUES (1, 2), (2, 9)");

    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|5", "2|9");
  }

  @Test
  void aUsersKeyGeneratorSpellsKeys() {
    create("'hoodie.datasource.write.keygenerator.class'='" + PrefixingKeys.class.getName() + "'");

    assertThat(db.rows("SELECT _hoodie_record_key FROM t")).containsExactlyInAnyOrder("k1", "k2");
  }

  @Test
  void servicesStoreOnlyPublicNames() throws IOException {
    create("type='mor', 'hoodie.index.type'='RECORD_INDEX'");
    db.sql("CREATE INDEX by_n ON t (n)");
    db.sql("UPDATE t SET n = 6 WHERE id = 1");
    db.sql("CALL run_compaction(op => 'schedule', table => 't')");
    db.sql("CALL run_compaction(op => 'execute', table => 't')");
    db.sql("CALL create_savepoint('t')");
    db.sql("DELETE FROM t WHERE id = 2");
    db.sql("CALL rollback_to_savepoint('t')");
    db.sql("CALL run_clustering('t')");
    db.sql("CALL run_clean(table => 't', retain_commits => 1)");

    StoredNames.assertNoneIn(db.location("t"));
    assertThat(
            Files.readString(
                db.location("t").resolve(".hoodie/metadata/.hoodie/hoodie.properties")))
        .contains("=org.apache.hudi.metadata.HoodieMetadataPayload");
    assertThat(db.rows("SELECT id FROM t WHERE n = 5")).containsExactly("2");
    StockHudi.current().assertReadsSameRows(db, "t");
  }

  @Test
  void deletesThatKryoWroteAreRead() throws IOException, ReflectiveOperationException {
    byte[] stored =
        SerializationUtils.serialize(new DeleteRecord[] {DeleteRecord.create("k", "p")});

    Object read =
        Class.forName(PRIVATE + SerializationUtils.class.getName())
            .getMethod("deserialize", byte[].class)
            .invoke(null, (Object) stored);

    assertThat((Object[]) read)
        .singleElement()
        .isInstanceOf(Class.forName(PRIVATE + DeleteRecord.class.getName()))
        .hasFieldOrPropertyWithValue("recordKey", "k");
  }

  @Test
  void aBundlesWriterInThisProcessHoldsTheInProcessLockAgainstUs() {
    create("type='cow'");
    db.sql("SET hoodie.write.lock.provider=" + InProcessLockProvider.class.getName());
    db.sql("SET hoodie.write.lock.wait_time_ms=50");
    Properties settings = new Properties();
    settings.setProperty("hoodie.base.path", "file:" + db.location("t"));
    InProcessLockProvider theirs = new InProcessLockProvider(new LockConfiguration(settings), null);
    ExecutorService writer = Executors.newSingleThreadExecutor();
    try {
      CompletableFuture.runAsync(theirs::lock, writer).join();
      assertThat(db.error("DELETE FROM t WHERE id = 1")).contains("HUDI_LOCK_TIMEOUT");
    } finally {
      CompletableFuture.runAsync(theirs::unlock, writer).join();
      writer.shutdown();
    }
    db.sql("DELETE FROM t WHERE id = 1");
  }

  @Test
  void aTableOfAnUnknownVersionIsRefusedByName() throws IOException {
    create("type='cow'");
    Path properties = db.location("t").resolve(".hoodie/hoodie.properties");
    Files.writeString(
        properties,
        Files.readString(properties).replace("hoodie.table.version=9", "hoodie.table.version=11"));
    Files.deleteIfExists(properties.resolveSibling(".hoodie.properties.crc"));

    for (String statement : List.of("SELECT * FROM t", "INSERT INTO t VALUES (3, 3)")) {
      assertThat(db.error(statement))
          .contains("HUDI_UNSUPPORTED_FEATURE", ".t uses table version 11");
    }
    db.sql("DROP TABLE t");
  }
}
