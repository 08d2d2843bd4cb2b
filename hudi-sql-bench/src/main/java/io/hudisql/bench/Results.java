package io.hudisql.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The measurements of one table type. */
final class Results {
  /** The statements of the orders workload that change rows. */
  static final List<String> HEADLINE =
      Collections.unmodifiableList(
          Arrays.asList(
              "merge_1pct",
              "merge_recent",
              "merge_25pct",
              "update_5pct",
              "update_one_row",
              "delete_1pct"));

  private final Map<String, Map<Engine, List<Double>>> values = new LinkedHashMap<>();
  private final Map<String, Map<Engine, List<Double>>> requests = new LinkedHashMap<>();
  private final Map<String, Set<String>> answers = new LinkedHashMap<>();
  private final Set<Engine> engines = new LinkedHashSet<>();

  /** Takes the lines that {@link EngineRun} wrote. */
  void add(Engine engine, List<String> lines) {
    engines.add(engine);
    for (String line : lines) {
      String[] fields = line.split("\t", 3);
      String[] numbers = fields[1].split(" ", -1);
      for (int i = 0; i < numbers.length; i++) {
        (i == 0 ? values : requests)
            .computeIfAbsent(fields[0], name -> new EnumMap<>(Engine.class))
            .computeIfAbsent(engine, unused -> new ArrayList<>())
            .add(Double.parseDouble(numbers[i]));
      }
      answers.computeIfAbsent(fields[0], name -> new HashSet<>()).add(fields[2]);
    }
  }

  Set<Engine> engines() {
    return engines;
  }

  List<String> statements() {
    return values.keySet().stream()
        .filter(name -> !name.equals(EngineRun.MEGABYTES))
        .collect(Collectors.toList());
  }

  /** The statements to which some engine or round gave another answer. */
  List<String> disagreements() {
    return answers.entrySet().stream()
        .filter(entry -> entry.getValue().size() > 1)
        .map(Map.Entry::getKey)
        .collect(Collectors.toList());
  }

  /** NaN if the engine did not run. */
  double median(String name, Engine engine) {
    return median(values, name, engine);
  }

  private static double median(
      Map<String, Map<Engine, List<Double>>> samples, String name, Engine engine) {
    double[] sorted =
        samples
            .getOrDefault(name, Collections.emptyMap())
            .getOrDefault(engine, Collections.singletonList(Double.NaN))
            .stream()
            .mapToDouble(value -> value)
            .sorted()
            .toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  /** How many times as long as ours the fastest of these engines took. */
  double ratio(String name, Engine... others) {
    return Arrays.stream(others)
            .filter(engines::contains)
            .mapToDouble(engine -> median(name, engine))
            .min()
            .orElse(Double.NaN)
        / median(name, Engine.OURS);
  }

  String markdown() {
    StringBuilder table =
        new StringBuilder(requests.isEmpty() ? "| Seconds |" : "| Seconds (requests) |");
    engines.forEach(engine -> table.append(' ').append(engine.title).append(" |"));
    table
        .append(" x Hudi | x best peer |\n|---|")
        .append(String.join("", Collections.nCopies(engines.size() + 2, "--:|")))
        .append('\n');
    for (String name : values.keySet()) {
      boolean size = name.equals(EngineRun.MEGABYTES);
      table.append("| ").append(name).append(" |");
      engines.forEach(
          engine ->
              table.append(
                  cell(size ? "%.0f" : "%.2f" + requestsOf(name, engine), median(name, engine))));
      table
          .append(ratioCell(ratio(name, Engine.HUDI, Engine.TUNED)))
          .append(ratioCell(ratio(name, Engine.DELTA, Engine.ICEBERG)))
          .append('\n');
    }
    means()
        .forEach(
            (title, names) ->
                table
                    .append("| Geometric mean")
                    .append(title)
                    .append(String.join("", Collections.nCopies(engines.size() + 1, " |")))
                    .append(ratioCell(meanRatio(names, Engine.HUDI, Engine.TUNED)))
                    .append(ratioCell(meanRatio(names, Engine.DELTA, Engine.ICEBERG)))
                    .append('\n'));
    return table.toString();
  }

  /** The statements of each mean, by the end of its title. {@code after.q1} is of group after. */
  private Map<String, List<String>> means() {
    if (values.keySet().containsAll(HEADLINE)) {
      return Collections.singletonMap(" of the six", HEADLINE);
    }
    return statements().stream()
        .collect(
            Collectors.groupingBy(
                name -> name.contains(".") ? ", " + name.substring(0, name.indexOf('.')) : "",
                LinkedHashMap::new,
                Collectors.toList()));
  }

  private String requestsOf(String name, Engine engine) {
    double count = median(requests, name, engine);
    return Double.isNaN(count) ? "" : " (" + Math.round(count) + ")";
  }

  private double meanRatio(List<String> names, Engine... others) {
    return Math.exp(
        names.stream().mapToDouble(name -> Math.log(ratio(name, others))).sum() / names.size());
  }

  private static String ratioCell(double ratio) {
    return cell(ratio < 1 ? "%.2f" : "%.1f", ratio);
  }

  private static String cell(String format, double value) {
    return Double.isNaN(value) ? " |" : " " + String.format(Locale.ROOT, format, value) + " |";
  }
}
