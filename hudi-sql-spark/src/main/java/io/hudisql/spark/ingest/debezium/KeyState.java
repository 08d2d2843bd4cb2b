package io.hudisql.spark.ingest.debezium;

import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What a batch knows of one key after an event. Between stages it travels as a row. */
final class KeyState {
  private final StructType eventType;
  private final int width;

  /** The event, with the values that have been found for its placeholders. */
  InternalRow event;

  /** Its {@code _change_type}; null if it gives the statement no row. */
  @Nullable UTF8String change;

  /** The columns that have no value yet. */
  BitSet lacking = new BitSet(0);

  /** Those of them whose value came in an event that was rejected. */
  BitSet lost = new BitSet(0);

  /** The key of the stored row that has the others, if any may. A delete has its own. */
  @Nullable InternalRow storedKey;

  /** Or else the change of key that brings them. */
  @Nullable String awaited;

  /** The change of key by which the row leaves, if this is what it takes along. */
  @Nullable String handed;

  /** The columns that later events of the key, all rejected, may have changed. */
  BitSet spoiled = new BitSet(0);

  KeyState(StructType eventType, InternalRow event) {
    this.eventType = eventType;
    this.width = eventType.length() - EventColumns.values().length;
    this.event = event;
  }

  static StructType rowType(StructType columns, List<Integer> key) {
    return EventColumns.after(columns)
        .add("change", DataTypes.StringType)
        .add("lacking", DataTypes.BinaryType)
        .add("lost", DataTypes.BinaryType)
        .add(
            "stored_key",
            new StructType(key.stream().map(i -> columns.fields()[i]).toArray(StructField[]::new)))
        .add("awaited", DataTypes.StringType)
        .add("handed", DataTypes.StringType)
        .add("spoiled", DataTypes.BinaryType);
  }

  static KeyState read(InternalRow row, StructType eventType, int keyLength) {
    int at = eventType.length();
    KeyState state = new KeyState(eventType, row);
    state.change = row.isNullAt(at) ? null : row.getUTF8String(at);
    state.lacking = bits(row, at + 1);
    state.lost = bits(row, at + 2);
    state.storedKey = row.isNullAt(at + 3) ? null : row.getStruct(at + 3, keyLength);
    state.awaited = row.isNullAt(at + 4) ? null : row.getString(at + 4);
    state.handed = row.isNullAt(at + 5) ? null : row.getString(at + 5);
    state.spoiled = bits(row, at + 6);
    return state;
  }

  /** For a state that was {@linkplain #read read}, only once it has been completed. */
  InternalRow toRow() {
    return new JoinedRow(
        event,
        new GenericInternalRow(
            new Object[] {
              change,
              bytes(lacking),
              bytes(lost),
              storedKey,
              UTF8String.fromString(awaited),
              UTF8String.fromString(handed),
              bytes(spoiled)
            }));
  }

  static BitSet bits(InternalRow row, int ordinal) {
    return row.isNullAt(ordinal) ? new BitSet(0) : BitSet.valueOf(row.getBinary(ordinal));
  }

  private static byte @Nullable [] bytes(BitSet bits) {
    return bits.isEmpty() ? null : bits.toByteArray();
  }

  boolean deletes() {
    return event.getByte(EventColumns.OPERATION.after(width)) == EventColumns.DELETE;
  }

  /** The columns whose values the stored row or a change of key may yet give. */
  BitSet open() {
    BitSet open = (BitSet) lacking.clone();
    open.andNot(lost);
    return open;
  }

  /** Takes what it lacks from the row as it was before, or learns where that is to be found. */
  KeyState completeFrom(@Nullable KeyState giver) {
    BitSet open = open();
    @Nullable Object[] values = new Object[eventType.length()];
    for (int i = 0; i < values.length; i++) {
      InternalRow from = event;
      if (giver != null && open.get(i) && !giver.lacking.get(i)) {
        from = giver.event;
        lacking.clear(i);
      } else if (giver != null && open.get(i) && giver.lost.get(i)) {
        lost.set(i);
      }
      values[i] =
          from.isNullAt(i)
              ? null
              : InternalRow.copyValue(from.get(i, eventType.fields()[i].dataType()));
    }
    event = new GenericInternalRow(values);
    KeyState next = open().isEmpty() ? null : giver;
    storedKey = next == null ? null : next.storedKey;
    awaited = next == null ? null : next.awaited;
    return this;
  }
}
