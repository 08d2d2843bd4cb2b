package io.hudisql.parser;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A procedure's argument, or one of an index's options. */
public final class Argument {
  private final @Nullable String name;
  private final Fragment value;

  Argument(@Nullable String name, Fragment value) {
    this.name = name;
    this.value = value;
  }

  /** Empty for an argument that is given by position. */
  public Optional<String> name() {
    return Optional.ofNullable(name);
  }

  public Fragment value() {
    return value;
  }
}
