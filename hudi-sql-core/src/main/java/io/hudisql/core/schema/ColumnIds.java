package io.hudisql.core.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.internal.schema.Type;
import org.apache.hudi.internal.schema.Types;
import org.apache.hudi.internal.schema.Types.Field;
import org.apache.hudi.internal.schema.Types.RecordType;
import org.jspecify.annotations.Nullable;

/** Gives the fields of a new schema the ids that they had before, and new fields new ones. */
public final class ColumnIds {
  private final Lineage lineage;
  private int highest;

  ColumnIds(Lineage lineage, int highest) {
    this.lineage = lineage;
    this.highest = highest;
  }

  int highest() {
    return highest;
  }

  RecordType assign(RecordType fresh, @Nullable RecordType earlier, String prefix) {
    // Blobs and variants are known by their fixed, negative ids.
    if (fresh.fields().stream().anyMatch(field -> field.fieldId() < 0)) {
      return fresh;
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : fresh.fields()) {
      String path = prefix + field.name();
      Field was =
          lineage
              .earlierName(path, field.name())
              .flatMap(name -> named(earlier, name))
              .orElse(null);
      fields.add(
          Field.get(
              was == null ? ++highest : was.fieldId(),
              field.isOptional(),
              field.name(),
              within(field.type(), was == null ? null : was.type(), path + "."),
              field.doc()));
    }
    return RecordType.get(fields, fresh.name());
  }

  private Type within(Type fresh, @Nullable Type earlier, String prefix) {
    if (fresh instanceof RecordType) {
      return assign(
          (RecordType) fresh, earlier instanceof RecordType ? (RecordType) earlier : null, prefix);
    }
    if (fresh instanceof Types.ArrayType) {
      Types.ArrayType array = (Types.ArrayType) fresh;
      Types.ArrayType was = earlier instanceof Types.ArrayType ? (Types.ArrayType) earlier : null;
      return Types.ArrayType.get(
          was == null ? ++highest : was.elementId(),
          array.isElementOptional(),
          within(array.elementType(), was == null ? null : was.elementType(), prefix + "element."));
    }
    if (fresh instanceof Types.MapType) {
      Types.MapType map = (Types.MapType) fresh;
      Types.MapType was = earlier instanceof Types.MapType ? (Types.MapType) earlier : null;
      return Types.MapType.get(
          was == null ? ++highest : was.keyId(),
          was == null ? ++highest : was.valueId(),
          map.keyType(),
          within(map.valueType(), was == null ? null : was.valueType(), prefix + "value."),
          map.isValueOptional());
    }
    return fresh;
  }

  /** The field of that name, in any letter case. */
  public static Optional<Field> named(@Nullable RecordType struct, String name) {
    return struct == null
        ? Optional.empty()
        : struct.fields().stream().filter(field -> field.name().equalsIgnoreCase(name)).findFirst();
  }
}
