package io.hudisql.core.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** A row or a nested group: for each field its occurrences, which are boxed values or rows. */
record Row(List<List<Object>> fields) {
  /** One entry of a leaf. The value is null below the maximum definition level. */
  record Entry(int repetition, int definition, Object value) {}

  /** A flat row, where null is NULL. */
  static Row of(Object... values) {
    return new Row(
        Arrays.stream(values)
            .map(value -> value instanceof String text ? Binary.fromString(text) : value)
            .map(value -> value == null ? List.of() : List.of(value))
            .toList());
  }

  static Row from(Group group) {
    List<List<Object>> fields = new ArrayList<>();
    for (int field = 0; field < group.getType().getFieldCount(); field++) {
      List<Object> occurrences = new ArrayList<>();
      for (int i = 0; i < group.getFieldRepetitionCount(field); i++) {
        occurrences.add(valueOf(group, field, i));
      }
      fields.add(occurrences);
    }
    return new Row(fields);
  }

  /** Each leaf's entries for these rows. */
  static List<List<Entry>> shred(MessageType schema, List<Row> rows) {
    List<List<Entry>> leaves = new ArrayList<>();
    for (String[] path : schema.getPaths()) {
      List<Entry> entries = new ArrayList<>();
      rows.forEach(row -> row.shred(schema, List.of(path), 0, 0, 0, entries));
      leaves.add(entries);
    }
    return leaves;
  }

  Row with(int field, List<Object> occurrences) {
    List<List<Object>> changed = new ArrayList<>(fields);
    changed.set(field, occurrences);
    return new Row(changed);
  }

  Group fill(Group group) {
    for (int field = 0; field < fields.size(); field++) {
      for (Object value : fields.get(field)) {
        if (value instanceof Row nested) {
          nested.fill(group.addGroup(field));
        } else if (value instanceof Boolean flag) {
          group.add(field, flag);
        } else if (value instanceof Integer number) {
          group.add(field, (int) number);
        } else if (value instanceof Long number) {
          group.add(field, (long) number);
        } else if (value instanceof Float number) {
          group.add(field, (float) number);
        } else if (value instanceof Double number) {
          group.add(field, (double) number);
        } else {
          group.add(field, (Binary) value);
        }
      }
    }
    return group;
  }

  /** Adds and ends this row, leaving out a leaf that the buffer holds as a constant, or -1. */
  void addTo(RowBuffer buffer, int constantLeaf) {
    List<List<Entry>> leaves = shred(buffer.schema(), List.of(this));
    for (int i = 0; i < leaves.size(); i++) {
      if (i != constantLeaf) {
        for (Entry entry : leaves.get(i)) {
          add(entry, buffer.leaf(i));
        }
      }
    }
    buffer.endRow();
  }

  private static void add(Entry entry, LeafValues leaf) {
    int repetition = entry.repetition();
    if (entry.value() instanceof Boolean flag) {
      leaf.addBoolean(repetition, flag);
    } else if (entry.value() instanceof Integer number) {
      leaf.addInt(repetition, number);
    } else if (entry.value() instanceof Long number) {
      leaf.addLong(repetition, number);
    } else if (entry.value() instanceof Float number) {
      leaf.addFloat(repetition, number);
    } else if (entry.value() instanceof Double number) {
      leaf.addDouble(repetition, number);
    } else if (entry.value() instanceof Binary binary) {
      leaf.addBytes(repetition, binary.getBytes(), 0, binary.length());
    } else {
      leaf.addNull(repetition, entry.definition());
    }
  }

  private void shred(
      GroupType type,
      List<String> path,
      int repetition,
      int definition,
      int depth,
      List<Entry> out) {
    Type field = type.getType(path.get(0));
    List<Object> occurrences = fields.get(type.getFieldIndex(path.get(0)));
    if (occurrences.isEmpty()) {
      out.add(new Entry(repetition, definition, null));
    }
    int fieldDepth = depth + (field.isRepetition(Type.Repetition.REPEATED) ? 1 : 0);
    int defined = definition + (field.isRepetition(Type.Repetition.REQUIRED) ? 0 : 1);
    for (int i = 0; i < occurrences.size(); i++) {
      int repeated = i == 0 ? repetition : fieldDepth;
      if (occurrences.get(i) instanceof Row nested) {
        nested.shred(
            field.asGroupType(), path.subList(1, path.size()), repeated, defined, fieldDepth, out);
      } else {
        out.add(new Entry(repeated, defined, occurrences.get(i)));
      }
    }
  }

  private static Object valueOf(Group group, int field, int index) {
    Type type = group.getType().getType(field);
    if (!type.isPrimitive()) {
      return from(group.getGroup(field, index));
    }
    return switch (type.asPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN -> (Object) group.getBoolean(field, index);
      case INT32 -> (Object) group.getInteger(field, index);
      case INT64 -> (Object) group.getLong(field, index);
      case FLOAT -> (Object) group.getFloat(field, index);
      case DOUBLE -> (Object) group.getDouble(field, index);
      case INT96 -> group.getInt96(field, index).copy();
      case BINARY, FIXED_LEN_BYTE_ARRAY -> group.getBinary(field, index).copy();
    };
  }
}
