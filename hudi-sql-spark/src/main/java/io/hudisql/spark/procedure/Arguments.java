package io.hudisql.spark.procedure;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.Constants;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** A call's arguments, by the names and in the types of the procedure's parameters. */
final class Arguments {
  private static final Pattern FOLLOWS_FROM_THE_TABLE =
      Pattern.compile(
          "hoodie\\.(metadata\\..*|table\\..*|write\\.(lock\\..*|concurrency\\.mode|auto\\.upgrade|table\\.version)"
              + "|clean(er)?\\..*failed\\.writes.*|base\\.path|index\\.type)");

  private final String procedure;
  private final List<StructField> parameters;
  private final Map<String, Object> given = new LinkedHashMap<>();

  Arguments(
      String procedure,
      StructType declared,
      List<Optional<String>> names,
      List<Expression> values) {
    this.procedure = procedure;
    parameters = Arrays.asList(declared.fields());
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < values.size(); i++) {
      Optional<String> name = names.get(i);
      if (!name.isPresent() && i >= parameters.size()) {
        throw invalid("it takes at most " + parameters.size() + " arguments: " + names());
      }
      StructField parameter = name.isPresent() ? parameter(name.get()) : parameters.get(i);
      if (!seen.add(parameter.name())) {
        throw invalid(parameter.name() + " is given twice");
      }
      given.put(
          parameter.name(),
          Constants.required(
              parameter.dataType(), values.get(i), parameter.name() + " of " + procedure));
    }
    for (StructField parameter : parameters) {
      if (!parameter.nullable() && !has(parameter.name())) {
        throw invalid(parameter.name() + " is required");
      }
    }
  }

  private StructField parameter(String name) {
    return parameters.stream()
        .filter(parameter -> parameter.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () -> invalid("it has no argument " + name + ". Its arguments are " + names()));
  }

  private String names() {
    return parameters.stream().map(StructField::name).collect(Collectors.joining(", "));
  }

  String procedure() {
    return procedure;
  }

  int count() {
    return given.size();
  }

  boolean has(String name) {
    return given.containsKey(name);
  }

  /** What was given, or else the default. */
  Optional<String> text(String name) {
    return has(name)
        ? Optional.of(String.valueOf(given.get(name)))
        : parameters.stream()
            .filter(parameter -> parameter.name().equals(name))
            .findAny()
            .flatMap(parameter -> Scala.optional(parameter.getComment()));
  }

  /** For the many whose default in Hudi is the empty text. */
  Optional<String> filled(String name) {
    return text(name).map(String::trim).filter(value -> !value.isEmpty());
  }

  /** Keeps it from the procedure itself. */
  Optional<String> take(String name) {
    return Optional.ofNullable(given.remove(name)).map(Object::toString);
  }

  boolean flag(String name) {
    return text(name).equals(Optional.of("true"));
  }

  long limit() {
    long limit = text("limit").map(Long::valueOf).orElse(Long.MAX_VALUE);
    if (limit < 0) {
      throw invalid("limit cannot be negative");
    }
    if (has("limit") && (has("instants") || has("timestamp"))) {
      throw invalid("limit counts pending plans, where no instants are named");
    }
    return limit;
  }

  /** The commit that an argument names, or else the latest. */
  HoodieInstant commit(String name, Snapshot table) {
    return filled(name)
        .map(new Versions(table)::named)
        .orElseGet(
            () ->
                table
                    .commits()
                    .lastInstant()
                    .orElseThrow(() -> invalid("the table has no commits")));
  }

  /** The items of a comma-separated value. */
  List<String> list(String name) {
    return Arrays.stream(text(name).orElse("").split(",", -1))
        .map(String::trim)
        .filter(item -> !item.isEmpty())
        .collect(Collectors.toList());
  }

  /**
   * The {@code key=value} pairs of the argument {@code options}, checked, and each under its
   * setting's main name.
   *
   * @param namesAndKeys other arguments, each followed by the setting that it stands for
   */
  Map<String, String> settings(String... namesAndKeys) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (String pair : list("options")) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2) {
        throw invalid("options is a list of key=value, separated by commas");
      }
      String key = parts[0].trim();
      if (FOLLOWS_FROM_THE_TABLE.matcher(key).matches()) {
        throw invalid("options cannot set " + key + ", which follows from the table");
      }
      settings.put(Setting.find(key).map(Setting::key).orElse(key), parts[1].trim());
    }
    SettingCheck.WRITE_OPTION.check(settings);
    for (int i = 0; i < namesAndKeys.length; i += 2) {
      String name = namesAndKeys[i];
      String key = namesAndKeys[i + 1];
      Optional<String> value = filled(name);
      if (value.isPresent() && (has(name) || !settings.containsKey(key))) {
        Setting.find(key).ifPresent(setting -> setting.type().read(name, value.get()));
        settings.put(key, value.get());
      }
    }
    return settings;
  }

  void set(String name, String value) {
    given.put(name, UTF8String.fromString(value));
  }

  TableLookup table(SparkSession session) throws IOException {
    if (has("table") == has("path")) {
      throw invalid("give either table or path");
    }
    return has("table")
        ? TableLookup.of(session, text("table").get(), procedure)
        : TableLookup.atPath(session, text("path").get());
  }

  Map<String, Object> given() {
    return given;
  }

  HudiSqlException invalid(String problem) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(procedure, problem);
  }
}
