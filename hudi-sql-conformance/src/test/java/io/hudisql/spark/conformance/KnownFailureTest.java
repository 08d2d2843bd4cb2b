package io.hudisql.spark.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class KnownFailureTest {
  private final List<KnownFailure> listed =
      KnownFailure.parse(
          """
          # A comment.
          === merge/a \\[mor
          --! no such
          One reason,
          on two lines.

          === history/
          --! refused
          Another.
          """);

  @Test
  void coversTheRunsThatItNames() {
    assertThat(listed)
        .filteredOn(known -> known.covers("merge/a [mor]"))
        .extracting(KnownFailure::reason)
        .containsExactly("One reason,\non two lines.");
    assertThat(listed).hasSize(2).noneMatch(known -> known.covers("merge/a [cow]"));
  }

  @Test
  void acceptsOnlyTheListedFailure() {
    KnownFailure known = listed.get(0);
    known.confirm("a", failing("No such table"));
    assertThatThrownBy(() -> known.confirm("a", failing("Wrong rows")))
        .hasMessageContaining("Wrong rows");
    assertThatThrownBy(() -> known.confirm("a", () -> {})).hasMessageContaining("no longer holds");
  }

  @Test
  void needsAReason() {
    assertThatThrownBy(() -> KnownFailure.parse("=== a\n--! b\n\n=== c\n--! d\ne"))
        .hasMessageContaining("a reason");
  }

  private static Runnable failing(String message) {
    return () -> {
      throw new AssertionError(message);
    };
  }
}
