package io.hudisql.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One statement of a workload file, under {@code -- prepare}, {@code -- time NAME} or {@code --
 * check NAME}. Steps that share a name are added up. Those between {@code -- repeat 10} and {@code
 * -- end} run so often, with {@code $N} from 1. After {@code -- elsewhere} comes what the other
 * engines run in place of a statement that only ours has.
 */
final class Step {
  private static final Pattern HEADER =
      Pattern.compile(
          "-- (prepare|time|check)(?: +(\\S+))?(?: +x(\\d+)\\b)?(?: +on (ours|hudi)$)?.*");
  private static final Pattern REPEAT = Pattern.compile("(?ms)^-- repeat (\\d+)\\n(.*?)^-- end$");

  /** Empty if the step is not timed. */
  final String name;

  /** Whether every engine must give the same rows. */
  final boolean compared;

  /** More than 1 after a name and {@code xN}; the times are added up. */
  final int repeats;

  /** Empty if all engines run it; else the one named after {@code on}. */
  private final String onlyOn;

  private final StringBuilder sql = new StringBuilder();

  private Step(Matcher header, int mostRepeats) {
    name = header.group(1).equals("prepare") ? "" : header.group(2);
    compared = header.group(1).equals("check");
    repeats =
        header.group(3) == null ? 1 : Math.min(Integer.parseInt(header.group(3)), mostRepeats);
    onlyOn = header.group(4) == null ? "" : header.group(4);
  }

  boolean isFor(Engine engine) {
    return onlyOn.isEmpty()
        || onlyOn.equalsIgnoreCase(engine.isStockHudi() ? "hudi" : engine.name());
  }

  /**
   * @param mostRepeats limits the repeats of steps that keep their names
   */
  static List<Step> parse(List<String> lines, int mostRepeats) {
    List<Step> steps = new ArrayList<>();
    for (String line : unroll(String.join("\n", lines), mostRepeats).split("\n", -1)) {
      Matcher header = HEADER.matcher(line);
      if (header.matches()) {
        steps.add(new Step(header, mostRepeats));
      } else if (!steps.isEmpty() && !line.startsWith("#")) {
        steps.get(steps.size() - 1).sql.append(line).append('\n');
      }
    }
    return steps;
  }

  private static String unroll(String text, int mostRepeats) {
    StringBuilder unrolled = new StringBuilder();
    int end = 0;
    for (Matcher block = REPEAT.matcher(text); block.find(); end = block.end()) {
      unrolled.append(text, end, block.start());
      boolean namesDiffer = block.group(2).matches("(?s)-- \\w+ \\S*\\$N.*");
      for (int n = 1;
          n <= Integer.parseInt(block.group(1)) && (namesDiffer || n <= mostRepeats);
          n++) {
        unrolled.append(block.group(2).replace("$N", Integer.toString(n)));
      }
    }
    return unrolled.append(text, end, text.length()).toString();
  }

  /** The statement for so many rows. {@code $ANSWER} is left, for the previous step's result. */
  String sql(Engine engine, long rows, String dataFolder, int number) {
    String[] forms = sql.toString().split("(?m)^-- elsewhere$", -1);
    String wide =
        IntStream.range(1, 200)
            .mapToObj(i -> "pmod(xxhash64(id, " + i + "), 1000) AS c" + i)
            .collect(Collectors.joining(", "));
    return forms[engine.isOurs() ? 0 : forms.length - 1]
        .trim()
        .replace("$ROWS", Long.toString(rows))
        .replace("$DATA", dataFolder)
        .replace("$STEP", Integer.toString(number))
        .replace("$WIDE", wide);
  }
}
