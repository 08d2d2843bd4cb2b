package io.hudisql.table.keys;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.Setting;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Spells a row's key values as Hudi's record key, the way its Avro key generators do. */
public final class RecordKeys implements Serializable {
  private static final long serialVersionUID = 1L;
  public static final String NULL_PART = "__null__";
  public static final String EMPTY_PART = "__empty__";

  private final String table;
  private final List<String> fields;
  private final String shownFields;
  private final boolean named;

  /**
   * @param declared the key's fields as the user names them
   * @param storedKey supplies any key that the table holds; asked only where releases differ
   */
  public RecordKeys(
      Definition definition, List<String> declared, Supplier<Optional<String>> storedKey) {
    shownFields = String.join(", ", declared);
    table = definition.name();
    fields = definition.keyFields();
    if (fields.size() != 1 || !definition.hasComplexKeyGenerator()) {
      named = fields.size() > 1;
    } else if (definition.version() >= 9
        || (definition.createdHere() && !definition.settings().flag(Setting.NEW_KEY_ENCODING))) {
      named = true;
    } else {
      // Hudi 0.14.1 to 1.0.2 left the name out of a one-column complex key, and did not record it.
      named =
          storedKey
              .get()
              .map(key -> key.startsWith(fields.get(0) + ":"))
              .orElseGet(() -> !definition.settings().flag(Setting.NEW_KEY_ENCODING));
    }
  }

  /** Whether a key is just its one value. */
  public boolean isBare() {
    return !named;
  }

  public String encode(List<@Nullable String> parts) {
    if (parts.stream().allMatch(part -> part == null || part.isEmpty())) {
      throw nullKey();
    }
    if (!named) {
      return Objects.requireNonNull(parts.get(0));
    }
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < fields.size(); i++) {
      String part = parts.get(i);
      key.append(label(i)).append(part == null ? NULL_PART : part.isEmpty() ? EMPTY_PART : part);
    }
    return key.toString();
  }

  /** What stands in a key before one of its parts. */
  public String label(int part) {
    return named ? (part == 0 ? "" : ",") + fields.get(part) + ":" : "";
  }

  public HudiSqlException nullKey() {
    return ErrorClass.HUDI_NULL_KEY.with(table, shownFields);
  }

  /** Whether other values could be spelled as this key too, since Hudi escapes nothing. */
  public boolean isAmbiguous(String key) {
    return fields.size() > 1
        && (key.contains(NULL_PART)
            || key.contains(EMPTY_PART)
            || key.chars().filter(c -> c == ',').count() >= fields.size());
  }
}
