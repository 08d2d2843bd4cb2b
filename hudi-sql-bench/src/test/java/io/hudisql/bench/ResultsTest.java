package io.hudisql.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ResultsTest {
  @Test
  void ratiosCompareMediansWithTheFasterPeer() {
    Results results = new Results();
    results.add(Engine.OURS, List.of("merge\t9\t", "merge\t2\t", "merge\t1\t"));
    results.add(Engine.DELTA, List.of("merge\t8\t"));
    results.add(Engine.ICEBERG, List.of("merge\t5\t", "merge\t7\t"));

    assertThat(results.markdown()).contains("| merge | 2.00 | 8.00 | 6.00 | | 3.0 |");
    assertThat(results.disagreements()).isEmpty();
  }

  @Test
  void theHeadlineIsAGeometricMean() {
    Results results = new Results();
    for (String name : Results.HEADLINE) {
      results.add(Engine.OURS, List.of(name + "\t1\t"));
      results.add(Engine.HUDI, List.of(name + (name.startsWith("merge") ? "\t2\t" : "\t8\t")));
    }

    assertThat(results.markdown()).contains("| Geometric mean of the six | | | 4.0 | |");
  }

  @Test
  void eachGroupHasItsMeanAgainstTheFasterHudi() {
    Results results = new Results();
    results.add(Engine.OURS, List.of("before.q1\t1\t", "before.q2\t1\t", "after.q1\t2\t"));
    results.add(Engine.HUDI, List.of("before.q1\t2\t", "before.q2\t9\t", "after.q1\t6\t"));
    results.add(Engine.TUNED, List.of("before.q1\t3\t", "before.q2\t8\t", "after.q1\t7\t"));

    assertThat(results.markdown())
        .contains(
            "| Geometric mean, before | | | | 4.0 | |", "| Geometric mean, after | | | | 3.0 | |");
  }

  @Test
  void aWarmUpShortensOnlyTheRepeatsThatKeepTheirNames() {
    String workload =
        """
        -- repeat 3
        -- check q$N
        SELECT $N
        -- end
        -- repeat 3
        -- time merge
        MERGE $N
        -- time delete
        DELETE $N
        -- end
        """;

    assertThat(Step.parse(workload.lines().toList(), 2))
        .extracting(step -> step.name + " " + step.sql(Engine.OURS, 0, "", 0))
        .containsExactly(
            "q1 SELECT 1",
            "q2 SELECT 2",
            "q3 SELECT 3",
            "merge MERGE 1",
            "delete DELETE 1",
            "merge MERGE 2",
            "delete DELETE 2");
  }

  @Test
  void requestsStandBesideTheirSeconds() {
    Results results = new Results();
    results.add(Engine.OURS, List.of("count\t1 4\t7", "count\t3 6\t7", "read\t8 90\t"));
    results.add(Engine.DELTA, List.of("count\t4 10\t7", "read\t1 20\t"));

    assertThat(results.markdown())
        .contains(
            "| Seconds (requests) |",
            "| count | 2.00 (5) | 4.00 (10) | | 2.0 |",
            "| Geometric mean | | | | 0.50 |");
  }

  @Test
  void anotherAnswerIsADisagreement() {
    Results results = new Results();
    results.add(Engine.OURS, List.of("read\t1\t7|3", "count\t1\t5"));
    results.add(Engine.HUDI, List.of("read\t1\t7|4", "count\t1\t5"));

    assertThat(results.disagreements()).containsExactly("read");
  }

  @Test
  void workloadHeadersNameTimeAndRepeatSteps() {
    List<Step> steps =
        Step.parse(
            List.of(
                "# note",
                "-- prepare",
                "USE a",
                "-- time m x50",
                "SELECT $ROWS,",
                "$STEP",
                "-- check r  a remark",
                "SELECT 1"),
            100);

    assertThat(steps)
        .extracting(step -> step.name + step.repeats + step.compared)
        .containsExactly("1false", "m50false", "r1true");
    assertThat(steps.get(1).sql(Engine.OURS, 10, "data", 3)).isEqualTo("SELECT 10,\n3");
  }

  @Test
  void otherEnginesRunWhatFollowsElsewhere() {
    Step step = Step.parse(List.of("-- time a", "REFRESH", "-- elsewhere", "INSERT"), 1).get(0);

    assertThat(step.sql(Engine.JDBC, 0, "", 0)).isEqualTo("REFRESH");
    assertThat(step.sql(Engine.DELTA, 0, "", 0)).isEqualTo("INSERT");
  }
}
