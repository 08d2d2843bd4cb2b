package io.hudisql.spark.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.SharedSpark;
import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.connect.proto.Command;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.WriteOperation;
import org.apache.spark.connect.proto.WriteOperationV2;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.sparkproject.connect.grpc.ManagedChannel;
import org.sparkproject.connect.grpc.Server;
import org.sparkproject.connect.grpc.netty.NettyChannelBuilder;
import org.sparkproject.connect.grpc.netty.NettyServerBuilder;

/**
 * Spark Connect's service on the shared Spark. Spark's own launcher would listen beyond loopback.
 */
class SparkConnectTest {
  private static Server server;
  private static ManagedChannel channel;

  private final TestDatabase db = new TestDatabase();
  private final ConnectClient client = new ConnectClient(channel);

  @BeforeAll
  static void start() throws IOException {
    SharedSpark.newSession();
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server =
        NettyServerBuilder.forAddress(loopback)
            .addService(new SparkConnectService(false))
            .build()
            .start();
    channel =
        NettyChannelBuilder.forAddress(server.getListenSockets().get(0)).usePlaintext().build();
  }

  @AfterAll
  static void stop() {
    channel.shutdownNow();
    server.shutdownNow();
  }

  @BeforeEach
  void createTable() {
    client.sql("USE " + db.name());
    client.sql(
        "CREATE TABLE t USING hudi TBLPROPERTIES (primaryKey='id') AS SELECT id, 'a' AS v FROM range(2)");
  }

  @Test
  void aStatementRunsOnceHoweverOftenItsResultIsRead() {
    String first = db.version("t");
    Relation counts =
        client.relationOf("UPDATE t SET v = v || :more WHERE id = 1", Map.of("more", "'"));

    assertThat(client.collect(counts).rows()).containsExactly("1|1|0|0|0");
    assertThat(client.collect(counts).columns()).startsWith("num_affected_rows");
    assertThat(client.rows("SELECT * FROM t")).containsExactly("0|a", "1|a'");
    assertThat(client.sql("DESCRIBE HISTORY IDENTIFIER(:t)", Map.of("t", "t")).rows()).hasSize(2);
    assertThat(client.sql("SELECT v FROM t TIMESTAMP AS OF :at", Map.of("at", first)).rows())
        .containsExactly("a", "a");
    assertThat(client.error("INSERT INTO t VALUES (1, 'b')")).contains("[HUDI_DUPLICATE_KEY]");
  }

  @Test
  void anInsertIntoSeveralTablesRunsOnce() {
    client.sql("CREATE TABLE one (id BIGINT) USING hudi");
    client.sql("CREATE TABLE two (id BIGINT) USING parquet");
    String insert =
        "WITH s AS (TABLE t) FROM s INSERT INTO one SELECT id INSERT INTO two SELECT id + 2";

    assertThat(client.error(insert + ", 'a column too many'")).contains("TOO_MANY_DATA_COLUMNS");
    assertThat(client.rows("EXPLAIN " + insert).get(0)).contains("InsertIntoHadoopFsRelation");
    client.sql(insert);

    assertThat(db.rows("TABLE one UNION ALL TABLE two")).containsExactly("0", "1", "2", "3");
  }

  @Test
  void dataFramesAreWritten() {
    client.run(
        Command.newBuilder()
            .setWriteOperationV2(
                WriteOperationV2.newBuilder()
                    .setInput(client.relationOf("SELECT 'b' AS v, 2L AS id", Map.of()))
                    .setTableName("t")
                    .setMode(WriteOperationV2.Mode.MODE_APPEND)));
    client.run(
        Command.newBuilder()
            .setWriteOperation(
                WriteOperation.newBuilder()
                    .setInput(client.relationOf("SELECT * FROM t WHERE id > 0", Map.of()))
                    .setSource("hudi")
                    .setMode(WriteOperation.SaveMode.SAVE_MODE_OVERWRITE)
                    .setTable(
                        WriteOperation.SaveTable.newBuilder()
                            .setTableName("t")
                            .setSaveMethod(
                                WriteOperation.SaveTable.TableSaveMethod
                                    .TABLE_SAVE_METHOD_SAVE_AS_TABLE))));

    assertThat(db.rows("SELECT * FROM t")).containsExactly("1|a", "2|b");
  }

  @Test
  void anInterruptedStatementRollsBack() throws Exception {
    Path started = db.folder().resolve("started");
    String update =
        "UPDATE t SET v = java_method('%s', 'stall', '%s', id)"
            .formatted(Stall.class.getName(), started);
    CompletableFuture<String> error =
        CompletableFuture.supplyAsync(() -> client.error(update), work -> new Thread(work).start());

    Stall.awaitStart(started, error);
    client.interruptAll();

    assertThat(error.get()).contains("OPERATION_CANCELED");
    assertThat(db.rows("SELECT v FROM t")).containsExactly("a", "a");
  }
}
