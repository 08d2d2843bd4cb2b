package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcurrentCreateTest {
  private static final int TABLES = 16;

  private final TestDatabase db = new TestDatabase();

  @Test
  void threadsCreateDifferentTablesAtOnce() {
    List<CompletableFuture<Void>> creations =
        IntStream.range(0, TABLES)
            .mapToObj(
                number ->
                    CompletableFuture.runAsync(
                        () -> db.sql("CREATE TABLE t%d (id INT) USING hudi".formatted(number)),
                        task -> new Thread(task).start()))
            .toList();
    creations.forEach(CompletableFuture::join);
    assertThat(db.rows("SHOW TABLES")).hasSize(TABLES);
  }
}
