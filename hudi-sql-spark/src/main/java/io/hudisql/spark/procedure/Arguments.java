package io.hudisql.spark.procedure;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.error.HudiSqlException;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.syntax.UnresolvedCall;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** A call's arguments, by the names and in the types of the procedure's parameters. */
final class Arguments {
  private final String procedure;
  private final List<StructField> parameters;
  private final Map<String, Object> given = new LinkedHashMap<>();

  Arguments(UnresolvedCall call, StructType declared) {
    procedure = call.procedure();
    parameters = Arrays.asList(declared.fields());
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < call.values().size(); i++) {
      Optional<String> name = call.names().get(i);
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
              parameter.dataType(), call.values().get(i), parameter.name() + " of " + procedure));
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

  Optional<String> text(String name) {
    return Optional.ofNullable(given.get(name)).map(Object::toString);
  }

  long limit() {
    long limit = text("limit").map(Long::valueOf).orElse(Long.MAX_VALUE);
    if (limit < 0 || (has("limit") && (has("instants") || has("timestamp")))) {
      throw invalid("limit counts pending plans, where no instants are named");
    }
    return limit;
  }

  /** The items of a comma-separated value. */
  List<String> list(String name) {
    return Arrays.stream(text(name).orElse("").split(",", -1))
        .map(String::trim)
        .filter(item -> !item.isEmpty())
        .collect(Collectors.toList());
  }

  /** The {@code key=value} pairs of the argument {@code options}. */
  Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    for (String pair : list("options")) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2) {
        throw invalid("options is a list of key=value, separated by commas");
      }
      options.put(parts[0].trim(), parts[1].trim());
    }
    return options;
  }

  void setOptions(Map<String, String> options) {
    if (!options.isEmpty()) {
      set(
          "options",
          options.entrySet().stream()
              .map(option -> option.getKey() + "=" + option.getValue())
              .collect(Collectors.joining(",")));
    }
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
