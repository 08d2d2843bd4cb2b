package io.hudisql.table.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dhudisql.schedules=100000} tries more of them. */
class SimulationTest {
  private static final int SCHEDULES = Integer.getInteger("hudisql.schedules", 3000);

  @Test
  void noScheduleLosesACommitOrAppliesOneTwice() {
    long acknowledged = 0;
    for (int seed = 0; seed < SCHEDULES; seed++) {
      try {
        acknowledged += new Simulation(seed, Simulation.Bug.NONE).run();
      } catch (AssertionError failure) {
        throw new AssertionError("Seed " + seed + ": " + failure.getMessage(), failure);
      }
    }
    assertThat(acknowledged).isGreaterThan(5L * SCHEDULES);
  }

  @Test
  void aSeedGivesOneHistory() {
    for (int seed = 0; seed < 20; seed++) {
      assertThat(new Simulation(seed, Simulation.Bug.NONE).run())
          .isEqualTo(new Simulation(seed, Simulation.Bug.NONE).run());
    }
  }

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void aPlantedBugIsFound(Simulation.Bug bug) {
    assertThat(
            IntStream.range(0, SCHEDULES)
                .mapToObj(seed -> catchThrowable(new Simulation(seed, bug)::run))
                .filter(Objects::nonNull)
                .findFirst())
        .hasValueSatisfying(
            found ->
                assertThat(found)
                    .hasMessageMatching(
                        "(?s).*(each commit saw|once each|though refused|pointer went).*"));
  }
}
