package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Earlier releases refuse any format of the settings above 2. */
class FeatureListTest {
  private final TestDatabase db = new TestDatabase();

  @Test
  void aFeatureRaisesTheFormatForGoodAndAnUnknownOneIsRefused() throws IOException {
    db.sql("CREATE TABLE t (id INT COMMENT '\"hudi-sql.generated\":') USING hudi");
    assertThat(settings()).content().contains("hudi-sql.format=2").doesNotContain("features");

    db.sql("REPLACE TABLE t (id INT, twice INT GENERATED ALWAYS AS (2 * id)) USING hudi");
    db.sql("ALTER TABLE t DROP COLUMN twice");
    Path settings = settings();
    assertThat(settings).content().contains("hudi-sql.format=3", "features=generated-columns");

    Files.writeString(
        settings.resolveSibling("settings-0000000099.properties"),
        Files.readString(settings).replace("generated-columns", "generated-columns,of-tomorrow"));
    assertThat(db.error("INSERT INTO t VALUES (1)")).contains("uses of-tomorrow", "upgrade");
  }

  private Path settings() throws IOException {
    try (Stream<Path> files = Files.list(db.location("t").resolve(".hoodie/hudi-sql"))) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("settings-"))
          .max(Comparator.naturalOrder())
          .orElseThrow();
    }
  }
}
