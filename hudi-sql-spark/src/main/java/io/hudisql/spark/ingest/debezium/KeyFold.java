package io.hudisql.spark.ingest.debezium;

import io.hudisql.planner.stage.Producer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns one task's events, sorted by key and then in their order, into {@link KeyState}s. */
final class KeyFold extends Producer<InternalRow> {
  private static final UTF8String INSERT = UTF8String.fromString("insert");
  private static final UTF8String UPDATE = UTF8String.fromString("update");
  private static final UTF8String DELETE = UTF8String.fromString("delete");

  private final NetChanges net;
  private final int width;
  private final Iterator<InternalRow> sorted;
  private final UnsafeProjection keyOf;
  private final Deque<InternalRow> ready = new ArrayDeque<>();

  /** Those of the key's changes of key that were seen. A repeat would hand over a later row. */
  private final Set<String> handed = new HashSet<>();

  private @Nullable InternalRow key;

  /** After its last good event. Until there is one, it has no change. */
  private @Nullable KeyState last;

  private boolean isNew;

  KeyFold(NetChanges net, Iterator<InternalRow> sorted) {
    this.net = net;
    this.width = net.width;
    this.sorted = sorted;
    this.keyOf = net.keyProjection();
  }

  @Override
  protected @Nullable InternalRow produce() {
    while (ready.isEmpty() && sorted.hasNext()) {
      take(sorted.next().copy());
    }
    if (ready.isEmpty()) {
      endKey();
    }
    return ready.poll();
  }

  private void take(InternalRow event) {
    boolean isBad = event.getByte(EventColumns.OPERATION.after(width)) == EventColumns.BAD;
    if (isBad && !event.isNullAt(EventColumns.RECORD.after(width))) {
      ready.add(recordOf(event));
    }
    if (isBad ? event.isNullAt(EventColumns.KEY_HASH.after(width)) : net.isTruncated(event)) {
      return;
    }
    KeyState before = stateBefore(event);
    int move = EventColumns.MOVE.after(width);
    byte half = event.isNullAt(move) ? 0 : event.getByte(move);
    if (half == KeyChanges.LEAVES && net.handsOver && handed.add(KeyChanges.idOf(event, width))) {
      KeyState leaving = asGiver(before);
      leaving.handed = KeyChanges.idOf(event, width);
      ready.add(leaving.toRow());
    }
    BitSet leftOut = KeyState.bits(event, EventColumns.LEFT_OUT.after(width));
    if (isBad) {
      leftOut.flip(0, width);
      before.spoiled.or(leftOut);
    } else {
      last = after(event, leftOut, half == KeyChanges.ARRIVES, before);
    }
  }

  private KeyState stateBefore(InternalRow event) {
    InternalRow own = keyOf.apply(event);
    if (last == null || !own.equals(key)) {
      endKey();
      key = own.copy();
      last = new KeyState(net.eventType, event);
      last.spoiled = net.stale.columnsOf(event.getLong(EventColumns.KEY_HASH.after(width)));
    }
    return last;
  }

  private KeyState after(InternalRow event, BitSet leftOut, boolean arrives, KeyState before) {
    boolean creates = event.getByte(EventColumns.OPERATION.after(width)) == EventColumns.CREATE;
    isNew = before.change == null ? creates : isNew;
    KeyState state = new KeyState(net.eventType, event);
    state.change = state.deletes() ? DELETE : isNew ? INSERT : UPDATE;
    state.lacking = leftOut;
    if (state.deletes()) {
      state.storedKey = key;
    } else if (!leftOut.isEmpty() && arrives) {
      state.awaited = KeyChanges.idOf(event, width);
    } else if (!leftOut.isEmpty() && !creates) {
      state.completeFrom(asGiver(before));
    }
    return state;
  }

  /** The row as the database has it now. */
  private KeyState asGiver(KeyState state) {
    KeyState giver = new KeyState(net.eventType, state.event);
    if (state.change == null || state.deletes()) {
      giver.lacking.set(0, width);
      giver.storedKey = state.change == null ? key : null;
    } else {
      giver.lacking.or(state.lacking);
      giver.storedKey = state.storedKey;
      giver.awaited = state.awaited;
    }
    giver.lacking.or(state.spoiled);
    giver.lost.or(state.spoiled);
    giver.lost.or(state.lost);
    return giver;
  }

  /** A row that only carries the event to the rejects table. */
  private InternalRow recordOf(InternalRow bad) {
    @Nullable Object[] values = new Object[net.eventType.length()];
    for (EventColumns column :
        Arrays.asList(EventColumns.PARTITION, EventColumns.OFFSET, EventColumns.RECORD)) {
      int i = column.after(width);
      values[i] = bad.get(i, net.eventType.fields()[i].dataType());
    }
    KeyState state = new KeyState(net.eventType, new GenericInternalRow(values));
    state.change = UPDATE;
    return state.toRow();
  }

  private void endKey() {
    if (last != null) {
      ready.add(last.toRow());
    }
    last = null;
    handed.clear();
  }
}
