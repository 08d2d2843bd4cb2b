package io.hudisql.core.schema;

import java.util.Optional;

/** Says which field of the earlier schema each field of a new one continues. */
public interface Lineage {
  /** Each field continues the one of its name. */
  Lineage BY_NAME = (path, name) -> Optional.of(name);

  /**
   * The field's name within its struct before the change; nothing if the field is new.
   *
   * @param path its dotted name now, with {@code element} and {@code value} inside collections
   */
  Optional<String> earlierName(String path, String name);
}
