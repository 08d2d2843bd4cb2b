package io.hudisql.spark2.read;

import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark2.compat.Rows;
import io.hudisql.spark2.table.Hudi0Definition;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.DataSourceUtils;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.common.model.HoodieRecordPayload;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.io.HoodieWriteHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.jspecify.annotations.Nullable;

/** A table's own payload class, on rows with the table's columns. */
public final class Hudi0Merger implements TableReader.Merger {
  private final TableSchema schema;
  private final AvroRows avro;
  private final Properties properties;
  private final UnsafeProjection toStored;
  private final UnsafeProjection fromStored;

  public Hudi0Merger(TableSchema schema) {
    this.schema = schema;
    avro = new AvroRows(Hudi0Definition.from(schema.definition()).schema());
    properties = AvroRows.payloadProperties(schema);
    toStored = Rows.converting(schema.columns(), avro.columns());
    fromStored = Rows.converting(avro.columns(), schema.columns());
  }

  @SuppressWarnings({"rawtypes", "unchecked", "ReferenceEquality"}) // As Hudi declares and answers.
  @Override
  public @Nullable InternalRow merge(@Nullable InternalRow stored, List<InternalRow> changes)
      throws IOException {
    HoodieRecordPayload change = payload(changes.get(0));
    for (InternalRow later : changes.subList(1, changes.size())) {
      change = payload(later).preCombine(change, properties);
    }
    GenericRecord before = stored == null ? null : record(stored);
    Option<IndexedRecord> merged =
        before == null
            ? change.getInsertValue(avro.schema(), properties)
            : change.combineAndGetUpdateValue(before, avro.schema(), properties);
    if (!merged.isPresent()) {
      return null;
    }
    if (merged.get() == HoodieWriteHandle.IGNORE_RECORD) {
      return stored;
    }
    // A payload answers with the stored record to keep it, but also after changing it in place.
    return stored != null
            && merged.get() == before
            && Arrays.equals(
                HoodieAvroUtils.avroToBytes(before), HoodieAvroUtils.avroToBytes(record(stored)))
        ? stored
        : fromStored.apply(avro.row(merged)).copy();
  }

  private GenericRecord record(InternalRow row) {
    return avro.record(toStored.apply(row).copy());
  }

  @SuppressWarnings("rawtypes") // As Hudi declares it.
  private HoodieRecordPayload payload(InternalRow row) throws IOException {
    GenericRecord record = record(row);
    Object ordering =
        schema.orderingFields().isEmpty()
            ? 0
            : HoodieAvroUtils.getNestedFieldVal(
                record, schema.orderingFields().get(0).name(), false, false);
    return DataSourceUtils.createPayload(
        Hudi0Definition.from(schema.definition()).payloadClass().get(),
        record,
        (Comparable<?>) ordering);
  }
}
