package io.hudisql.spark.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SettingNamesTest {
  private static final Pattern LITERAL = Pattern.compile("\"(hoodie\\.(?!properties)|delta\\.)");

  @Test
  void onlyTheRegistrySpellsASettingsName() throws IOException {
    List<Path> spelling = new ArrayList<>();
    for (String module :
        List.of("table", "core", "planner", "spark", "spark2", "spark3", "spark4")) {
      try (Stream<Path> files = Files.walk(Path.of("..", "hudi-sql-" + module, "src", "main"))) {
        for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
          if (!file.getParent().endsWith("table/setting")
              && LITERAL.matcher(Files.readString(file)).find()) {
            spelling.add(file);
          }
        }
      }
    }

    assertThat(spelling).as("Name a setting by its entry in Setting").isEmpty();
  }
}
