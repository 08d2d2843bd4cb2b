package io.hudisql.table.setting;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes the tables of {@code docs/settings.md}. */
final class SettingsPage {
  /** What stands above this line is prose, and what follows it comes from the registry. */
  static final String MARK =
      "<!-- The rest is generated from io.hudisql.table.setting by SettingsPageTest. -->\n";

  private final StringBuilder page = new StringBuilder();

  static String tables() {
    SettingsPage writer = new SettingsPage();
    for (Topic topic : Topic.values()) {
      writer.honoured(topic);
    }
    writer.others();
    return writer.page.toString();
  }

  private void honoured(Topic topic) {
    section(topic.title(), "Name, and other names", "Values", "Default", "Where", "Meaning");
    for (Setting setting : Setting.all()) {
      if (setting.topic() == topic) {
        List<String> others =
            setting.names().stream().filter(name -> !name.equals(setting.shownName())).toList();
        row(
            code(setting.shownName()) + (others.isEmpty() ? "" : "<br>" + code(others)),
            setting.type().words().replaceFirst("^one of ", ""),
            setting.defaultValue().map(SettingsPage::code).orElse(""),
            places(setting.scopes()),
            setting.meaning());
      }
    }
  }

  private void others() {
    section("Accepted beside those", "Names", "Why");
    OtherSettings.ALL.stream()
        .filter(group -> !group.isRefused())
        .forEach(group -> row(names(group), group.text()));
    section("Refused", "Names", "Accepted only as", "Instead");
    OtherSettings.ALL.stream()
        .filter(OtherNames::isRefused)
        .forEach(
            group ->
                row(
                    names(group),
                    group.harmlessValue().map(SettingsPage::code).orElse(""),
                    group.text().replace("<", "\\<")));
  }

  private static String names(OtherNames group) {
    boolean anywhere = group.scopes().size() == Scope.values().length;
    return code(group.names()).replace("**", "*")
        + (anywhere ? "" : " (" + places(group.scopes()) + ")");
  }

  private static String places(Collection<Scope> scopes) {
    return scopes.stream()
        .map(scope -> scope.name().toLowerCase(Locale.ROOT).replace('_', ' '))
        .collect(Collectors.joining(", "));
  }

  private static String code(List<String> names) {
    return names.stream().map(SettingsPage::code).collect(Collectors.joining(", "));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private void section(String title, String... columns) {
    page.append("\n## ").append(title).append("\n\n");
    row(columns);
    page.append("|---".repeat(columns.length)).append("|\n");
  }

  private void row(String... cells) {
    page.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }
}
