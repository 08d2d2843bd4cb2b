package io.hudisql.core.iceberg;

import io.hudisql.table.definition.AvroNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;

/** How Parquet holds Iceberg's types, in the forms that every reader of Iceberg takes. */
final class FileTypes {
  private FileTypes() {}

  /** Whether it is the level between a list or map and its elements, which has no id. */
  static boolean isEntries(Type field) {
    return !field.isPrimitive() && field.isRepetition(Repetition.REPEATED);
  }

  /** The ids of all fields, depth first. */
  static List<Integer> idsIn(GroupType group) {
    List<Integer> ids = new ArrayList<>();
    for (Type field : group.getFields()) {
      if (!isEntries(field)) {
        ids.add(idOf(field));
      }
      if (!field.isPrimitive()) {
        ids.addAll(idsIn(field.asGroupType()));
      }
    }
    return ids;
  }

  static int idOf(Type field) {
    return field.getId() == null ? FieldIds.NONE : field.getId().intValue();
  }

  static MessageType of(List<NestedField> columns) {
    return new MessageType("table", typesOf(columns));
  }

  private static List<Type> typesOf(List<NestedField> fields) {
    return fields.stream().map(FileTypes::typeOf).collect(Collectors.toList());
  }

  private static Type typeOf(NestedField field) {
    Repetition repetition = field.isOptional() ? Repetition.OPTIONAL : Repetition.REQUIRED;
    String name = AvroNames.of(field.name());
    if (field.type().isPrimitiveType()) {
      return scalar(field.type(), repetition).id(field.fieldId()).named(name);
    }
    List<Type> inner = typesOf(field.type().asNestedType().fields());
    if (field.type().isStructType()) {
      return new GroupType(repetition, name, inner).withId(field.fieldId());
    }
    boolean isList = field.type().isListType();
    return org.apache.parquet.schema.Types.buildGroup(repetition)
        .as(isList ? LogicalTypeAnnotation.listType() : LogicalTypeAnnotation.mapType())
        .addField(new GroupType(Repetition.REPEATED, isList ? "list" : "key_value", inner))
        .id(field.fieldId())
        .named(name);
  }

  private static org.apache.parquet.schema.Types.PrimitiveBuilder<PrimitiveType> scalar(
      org.apache.iceberg.types.Type type, Repetition repetition) {
    switch (type.typeId()) {
      case BOOLEAN:
        return primitive(PrimitiveTypeName.BOOLEAN, repetition);
      case INTEGER:
        return primitive(PrimitiveTypeName.INT32, repetition);
      case LONG:
        return primitive(PrimitiveTypeName.INT64, repetition);
      case FLOAT:
        return primitive(PrimitiveTypeName.FLOAT, repetition);
      case DOUBLE:
        return primitive(PrimitiveTypeName.DOUBLE, repetition);
      case DATE:
        return primitive(PrimitiveTypeName.INT32, repetition).as(LogicalTypeAnnotation.dateType());
      case TIMESTAMP:
        return primitive(PrimitiveTypeName.INT64, repetition)
            .as(
                LogicalTypeAnnotation.timestampType(
                    ((Types.TimestampType) type).shouldAdjustToUTC(),
                    LogicalTypeAnnotation.TimeUnit.MICROS));
      case STRING:
        return primitive(PrimitiveTypeName.BINARY, repetition)
            .as(LogicalTypeAnnotation.stringType());
      case DECIMAL:
        Types.DecimalType decimal = (Types.DecimalType) type;
        return primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
            .length(TypeUtil.decimalRequiredBytes(decimal.precision()))
            .as(LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision()));
      default:
        return primitive(PrimitiveTypeName.BINARY, repetition);
    }
  }

  private static org.apache.parquet.schema.Types.PrimitiveBuilder<PrimitiveType> primitive(
      PrimitiveTypeName type, Repetition repetition) {
    return org.apache.parquet.schema.Types.primitive(type, repetition);
  }

  /** Whether a file gives the wanted fields' values as they are, as far as it has them. */
  static boolean holdsFields(GroupType file, GroupType wanted) {
    Map<Integer, Type> stored = new HashMap<>();
    file.getFields().forEach(field -> stored.put(idOf(field), field));
    List<Type> shared = new ArrayList<>(wanted.getFields());
    shared.removeIf(field -> !stored.containsKey(idOf(field)));
    // Only a field that the file has can tell whether the struct around it is NULL.
    return !shared.isEmpty()
        && shared.stream()
            .allMatch(field -> holds(Objects.requireNonNull(stored.get(idOf(field))), field));
  }

  private static boolean holds(Type stored, Type wanted) {
    if (stored.isPrimitive() != wanted.isPrimitive()
        || stored.isRepetition(Repetition.REPEATED) != isEntries(wanted)) {
      return false;
    }
    if (wanted.isPrimitive()) {
      return holdsScalar(stored.asPrimitiveType(), wanted.asPrimitiveType());
    }
    if (isEntries(wanted)) {
      return stored.getName().equals(wanted.getName())
          && holdsFields(stored.asGroupType(), wanted.asGroupType());
    }
    return Objects.equals(stored.getLogicalTypeAnnotation(), wanted.getLogicalTypeAnnotation())
        && holdsFields(stored.asGroupType(), wanted.asGroupType());
  }

  /** Not a FLOAT for a DOUBLE: Hudi widens one by its digits, and Iceberg by its bits. */
  private static boolean holdsScalar(PrimitiveType stored, PrimitiveType wanted) {
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    LogicalTypeAnnotation meant = wanted.getLogicalTypeAnnotation();
    PrimitiveTypeName physical = stored.getPrimitiveTypeName();
    if (meaning instanceof DecimalLogicalTypeAnnotation
        && meant instanceof DecimalLogicalTypeAnnotation) {
      DecimalLogicalTypeAnnotation decimal = (DecimalLogicalTypeAnnotation) meaning;
      return physical != PrimitiveTypeName.BINARY
          && decimal.getScale() == ((DecimalLogicalTypeAnnotation) meant).getScale()
          && decimal.getPrecision() <= ((DecimalLogicalTypeAnnotation) meant).getPrecision();
    }
    boolean signed =
        meaning instanceof IntLogicalTypeAnnotation
            && ((IntLogicalTypeAnnotation) meaning).isSigned();
    return Objects.equals(signed ? null : meaning, meant)
        && (physical == wanted.getPrimitiveTypeName()
            || (physical == PrimitiveTypeName.INT32
                && wanted.getPrimitiveTypeName() == PrimitiveTypeName.INT64));
  }
}
