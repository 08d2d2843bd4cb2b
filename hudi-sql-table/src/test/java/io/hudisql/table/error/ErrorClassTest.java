package io.hudisql.table.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ErrorClassTest {
  @Test
  void everyMessageCarriesItsClassAValueAndItsSqlState() {
    for (ErrorClass error : ErrorClass.values()) {
      assertThat(error.with("100% one", "two", "three", "four"))
          .hasMessageStartingWith("[" + error + "] ")
          .hasMessageContaining("100% one")
          .hasMessageMatching("(?s).* SQLSTATE: [0-9A-Z]{5}");
    }
  }

  @Test
  void theManualListsTheCatalogue() throws IOException {
    List<String> listed =
        Files.readAllLines(Path.of("../docs/errors.md")).stream()
            .filter(line -> line.startsWith("| `"))
            .map(line -> line.replaceAll("\\| `(\\w+)` \\| (\\w+) .*", "$1 $2"))
            .toList();

    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(ErrorClass.values())
                .map(error -> error + " " + error.sqlState())
                .toList());
  }
}
