package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hudisql.spark.testing.IcebergReader;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Iceberg's reader follows the hint on S3, while writers race, or die with an upload on its way.
 */
final class IcebergOnS3 {
  private static final String FOLDER = S3Server.BUCKET + "/shown";
  private static final String INCREMENT = "UPDATE shown SET n = n + 1";

  private final SqlEngine sql;
  private final S3Relay relay;
  private int seen;

  IcebergOnS3(SqlEngine sql, S3Relay relay) {
    this.sql = sql;
    this.relay = relay;
  }

  void run() {
    IcebergReader.setUp(sql, Path.of("iceberg").toAbsolutePath());
    sql.sql(
        "CREATE TABLE shown USING hudi LOCATION '%s' TBLPROPERTIES (primaryKey='id', type='mor', %s) AS SELECT id, 0 AS n FROM range(2)"
            .formatted(FOLDER, IcebergReader.PROPERTY));
    race();
    List.of(".metadata.json", "version-hint.text").forEach(this::dieAt);
  }

  private void race() {
    CompletableFuture<Void> both = CompletableFuture.allOf(startWriter(), startWriter());
    do {
      look();
    } while (!both.isDone());
    both.join();
    assertThat(look()).isEqualTo(2);
  }

  private CompletableFuture<Void> startWriter() {
    return CompletableFuture.runAsync(() -> sql.sql(INCREMENT), work -> new Thread(work).start());
  }

  private void dieAt(String file) {
    int before = seen;
    S3Relay.LateUpload upload = relay.cutOffAt(path -> path.endsWith(file));
    assertThat(sql.error(INCREMENT)).containsPattern("HUDI_(COMMIT_UNKNOWN|ICEBERG_BEHIND)");
    relay.passAll();
    assertThat(look()).as("without " + file).isEqualTo(before);
    sql.sql(INCREMENT);
    assertThatCode(upload::arrive).doesNotThrowAnyException();
    assertThat(look()).as("after the late " + file).isEqualTo(before + 2);
  }

  /** The value that both rows have, which never falls. */
  private int look() {
    String version = FOLDER + "/metadata/v" + hint() + ".metadata.json";
    List<String> rows = IcebergReader.sql(sql, version, "SELECT n FROM reread").rows();
    assertThat(rows).hasSize(2).containsOnly(rows.get(0));
    assertThat(Integer.parseInt(rows.get(0))).isGreaterThanOrEqualTo(seen);
    seen = Integer.parseInt(rows.get(0));
    return seen;
  }

  /** In one request. S3A takes two, and fails if the file changes between them. */
  private String hint() {
    URI hint = URI.create(relay.endpoint() + "/lake/shown/metadata/version-hint.text");
    try (InputStream in = hint.toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
