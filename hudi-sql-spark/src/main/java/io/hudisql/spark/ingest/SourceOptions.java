package io.hudisql.spark.ingest;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.MapType;

/** A source's options, in any letter case. Each is taken once, so that none is left unheeded. */
public final class SourceOptions {
  /** Starts a source that has no position yet where Hudi Streamer stopped. */
  public static final String FROM_STREAMER = "startFromStreamer";

  private final String user;
  private final List<String> files = new ArrayList<>();
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * @param user the statement or function, for messages
   */
  public SourceOptions(String user) {
    this.user = user;
  }

  public static SourceOptions of(String user, Expression map) {
    SourceOptions options = new SourceOptions(user);
    MapType type = (MapType) map.dataType();
    if (!Exprs.isFunctionOf(map, Collections.emptyList())) {
      throw options.invalid("its options must be constants");
    }
    MapData entries = (MapData) Exprs.evaluable(map).eval(InternalRow.empty());
    for (int i = 0; entries != null && i < entries.numElements(); i++) {
      String key = entries.keyArray().get(i, type.keyType()).toString();
      if (entries.valueArray().isNullAt(i)) {
        throw options.invalid("the option '" + key + "' is NULL");
      }
      options.add(key, entries.valueArray().get(i, type.valueType()).toString());
    }
    return options;
  }

  public void add(String key, String value) {
    String earlier = values.put(key.trim(), value);
    if (earlier != null && !earlier.equals(value)) {
      throw invalid("the option '" + key + "' is given twice");
    }
  }

  /** The names that a FILES clause lists. */
  public List<String> files() {
    return files;
  }

  /** An option that goes by any of these names. */
  public Optional<String> take(String... names) {
    List<String> given =
        Arrays.stream(names)
            .map(values::remove)
            .filter(Objects::nonNull)
            .distinct()
            .collect(Collectors.toList());
    if (given.size() > 1) {
      throw invalid(String.join(" and ", names) + " are one option, and have different values");
    }
    return given.stream().findAny();
  }

  public String require(String name) {
    return take(name)
        .filter(value -> !value.isEmpty())
        .orElseThrow(() -> invalid("the option '" + name + "' is needed"));
  }

  /** One of the choices, of which the first is the default. */
  public String choice(String name, String... choices) {
    String given = take(name).orElse(choices[0]).trim();
    return Arrays.stream(choices)
        .filter(given::equalsIgnoreCase)
        .findAny()
        .orElseThrow(
            () ->
                invalid(
                    "'"
                        + name
                        + "' must be "
                        + String.join(" or ", choices)
                        + ", not '"
                        + given
                        + "'"));
  }

  public Optional<String> choiceIfGiven(String name, String... choices) {
    return values.containsKey(name) ? Optional.of(choice(name, choices)) : Optional.empty();
  }

  /** Nothing if it is not given. */
  public Optional<Boolean> flag(String name) {
    return values.containsKey(name) ? Optional.of(flag(name, false)) : Optional.empty();
  }

  public boolean flag(String name, boolean byDefault) {
    return Boolean.parseBoolean(
        choice(name, String.valueOf(byDefault), String.valueOf(!byDefault)));
  }

  /** A cap on one statement's batch; without one, the greatest long. */
  public long limit(String... names) {
    Optional<String> given = take(names).map(String::trim);
    if (given.isPresent() && !given.get().matches("0*[1-9]\\d{0,17}")) {
      throw invalid("'" + names[0] + "' must be a whole number above 0, not '" + given.get() + "'");
    }
    return given.map(Long::parseLong).orElse(Long.MAX_VALUE);
  }

  /** Takes what is left, for one of Spark's sources. Its keys still ignore letter case. */
  public Map<String, String> rest() {
    Map<String, String> rest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    rest.putAll(values);
    values.clear();
    return rest;
  }

  /** Takes those whose keys match. */
  public Map<String, String> matching(String keyPattern) {
    Map<String, String> found = rest();
    values.putAll(found);
    found.keySet().removeIf(key -> !key.matches("(?i)" + keyPattern));
    found.keySet().forEach(values::remove);
    return found;
  }

  /** Fails if more than one of these is given, as all but one would go unheeded. */
  public void atMostOneOf(String... names) {
    List<String> given =
        Arrays.stream(names)
            .filter(name -> !values.getOrDefault(name, "false").trim().equalsIgnoreCase("false"))
            .collect(Collectors.toList());
    if (given.size() > 1) {
      throw invalid("give only one of '" + String.join("' and '", given) + "'");
    }
  }

  public void refuseRest(String format) {
    if (!values.isEmpty()) {
      throw invalid(format + " has no option '" + values.keySet().iterator().next() + "'");
    }
  }

  public HudiSqlException invalid(String problem) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(user, problem);
  }
}
