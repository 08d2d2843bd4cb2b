package io.hudisql.spark.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hudisql.spark.testing.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Cases that cannot pass on one Spark line. They still run, and must fail in the way that is
 * listed, so the list cannot outlive its reasons. A line's module lists them in {@code
 * exceptions.txt}:
 *
 * <pre>{@code
 * # text         a comment
 * === pattern    the runs whose title holds it, such as history/ or merge/upsert \[mor
 * --! pattern    what their failure must hold
 * text           the reason, on one line or more
 * }</pre>
 */
record KnownFailure(Pattern titles, Pattern failure, String reason) {
  private static final Pattern ENTRY = Pattern.compile("=== (.+)\\n--! (.+)\\n\\s*(\\S(?s:.*))");

  /** This module's exceptions; it may have no file. */
  static List<KnownFailure> listed() throws IOException {
    try (InputStream file = KnownFailure.class.getResourceAsStream("/exceptions.txt")) {
      return file == null
          ? List.of()
          : parse(new String(file.readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  static List<KnownFailure> parse(String text) {
    String entries =
        text.lines().filter(line -> !line.startsWith("#")).collect(Collectors.joining("\n"));
    return Pattern.compile("(?m)^(?==== )")
        .splitAsStream(entries)
        .filter(entry -> !entry.isBlank())
        .map(KnownFailure::parseEntry)
        .toList();
  }

  private static KnownFailure parseEntry(String entry) {
    Matcher parts = ENTRY.matcher(entry);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "An exception needs cases, a failure and a reason: " + entry);
    }
    return new KnownFailure(
        Pattern.compile(parts.group(1)),
        Pattern.compile(parts.group(2), Pattern.CASE_INSENSITIVE),
        parts.group(3).strip());
  }

  boolean covers(String title) {
    return titles.matcher(title).find();
  }

  void confirm(String title, Runnable run) {
    Throwable thrown = catchThrowable(run::run);
    assertThat(thrown)
        .withFailMessage("%s passes, so this no longer holds: %s", title, reason)
        .isNotNull();
    if (!failure.matcher(Failures.describe(thrown)).find()) {
      throw new AssertionError(
          "%s must fail with '%s', but:%n%s".formatted(title, failure, thrown.getMessage()),
          thrown);
    }
  }
}
