package io.hudisql.table.setting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
  private static final Path PAGE = Path.of("..", "docs", "settings.md");
  private static final String REWRITE = "hudisql.rewrite.docs";

  @Test
  void thePageSaysWhatTheRegistryDoes() throws IOException {
    String stored = Files.readString(PAGE);
    assertThat(stored).contains(SettingsPage.MARK);
    String current =
        stored.substring(0, stored.indexOf(SettingsPage.MARK))
            + SettingsPage.MARK
            + SettingsPage.tables();
    if (Boolean.getBoolean(REWRITE)) {
      Files.writeString(PAGE, current);
    }

    assertThat(Files.readString(PAGE))
        .as("%s is stale. Run this test with -D%s=true", PAGE, REWRITE)
        .isEqualTo(current);
  }
}
