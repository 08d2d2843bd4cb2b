package io.hudisql.table.setting;

import io.hudisql.table.error.ErrorClass;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;

/** The values that a setting takes. */
public final class ValueType {
  static final ValueType FLAG = oneOf("true", "false");

  private final String words;
  private final Function<String, Optional<String>> reader;
  private final String remedy;

  private ValueType(String words, Function<String, Optional<String>> reader) {
    this(words, reader, "use " + words);
  }

  private ValueType(String words, Function<String, Optional<String>> reader, String remedy) {
    this.remedy = remedy;
    this.words = words;
    this.reader = reader;
  }

  /** Text that only its user can judge, such as a list of columns. */
  static ValueType text(String words) {
    return new ValueType(words, Optional::of);
  }

  public static ValueType atLeast(long least) {
    return new ValueType(
        "a whole number, at least " + least,
        value ->
            Optional.of(value)
                .filter(text -> text.matches("-?\\d{1,18}") && Long.parseLong(text) >= least));
  }

  public static ValueType oneOf(String... allowed) {
    return new ValueType(
        "one of " + String.join(", ", allowed),
        value -> Arrays.stream(allowed).filter(value::equalsIgnoreCase).findAny());
  }

  /** With more advice for whoever gives another value. */
  ValueType or(String advice) {
    return new ValueType(words, reader, remedy + ", or " + advice);
  }

  public String words() {
    return words;
  }

  /** The value in this type's own spelling; nothing if it is not of this type. */
  public Optional<String> find(String value) {
    return reader.apply(value.trim());
  }

  /** The same, or an error that names the setting. */
  public String read(String name, String value) {
    return find(value)
        .orElseThrow(() -> ErrorClass.HUDI_INVALID_PROPERTY.with(name, value, remedy));
  }
}
