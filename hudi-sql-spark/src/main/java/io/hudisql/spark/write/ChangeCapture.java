package io.hudisql.spark.write;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.CdcFileWriter;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.planner.schema.AvroSchemas;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.spark.schema.Hudi1AvroSchemas;
import io.hudisql.table.snapshot.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.cdc.HoodieCDCOperation;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Records the row changes of one rewritten base file, on a table with change data capture. */
final class ChangeCapture implements Closeable {
  private final CdcFileWriter file;
  private final StructType columns;
  private final Function1<InternalRow, GenericRecord> toAvro;
  private final int[] inChange;
  private final int[] inStored;
  private final boolean[] updated;
  private final @Nullable PartitionTransform[] hidden;

  ChangeCapture(TaskFiles files, Slice slice, ChangeFormat format) throws IOException {
    TableSchema schema = format.schema();
    HoodieSchema avro = TableDefinition.from(schema.definition()).schema();
    columns =
        new StructType(
            AvroSchemas.LINE
                .names(schema.definition())
                .map(schema.withHidden()::apply)
                .toArray(StructField[]::new));
    hidden =
        Arrays.stream(columns.fieldNames())
            .map(schema::hiddenNamed)
            .toArray(PartitionTransform[]::new);
    toAvro = Hudi1AvroSchemas.converter(columns, avro);
    StructType stored = GroupWriter.storedColumns(schema);
    inChange = new int[columns.length()];
    inStored = new int[columns.length()];
    updated = new boolean[columns.length()];
    for (int i = 0; i < inChange.length; i++) {
      String name =
          hidden[i] == null ? columns.fields()[i].name() : hidden[i].source().columnName();
      inChange[i] = Outcome.FIRST_VALUE + FieldPath.indexOf(format.valueColumns(), name);
      inStored[i] = stored.fieldIndex(name);
      updated[i] = format.updatedColumns().contains(name);
    }
    file = new CdcFileWriter(files, slice);
  }

  void inserted(byte[] key, InternalRow change) throws IOException {
    file.add(
        HoodieCDCOperation.INSERT, key, () -> null, () -> image(change, change, column -> true));
  }

  void updated(byte[] key, InternalRow change, InternalRow stored) throws IOException {
    file.add(
        HoodieCDCOperation.UPDATE,
        key,
        () -> image(stored),
        () -> image(change, stored, column -> updated[column]));
  }

  void deleted(byte[] key, InternalRow stored) throws IOException {
    file.add(HoodieCDCOperation.DELETE, key, () -> image(stored), () -> null);
  }

  private GenericRecord image(InternalRow stored) {
    return image(stored, stored, column -> false);
  }

  private GenericRecord image(InternalRow change, InternalRow stored, IntPredicate isChanged) {
    Object[] values = new Object[inChange.length];
    for (int i = 0; i < values.length; i++) {
      InternalRow row = isChanged.test(i) ? change : stored;
      int ordinal = isChanged.test(i) ? inChange[i] : inStored[i];
      if (hidden[i] != null) {
        values[i] = hidden[i].valueAt(row, ordinal);
      } else if (!row.isNullAt(ordinal)) {
        values[i] = row.get(ordinal, columns.fields()[i].dataType());
      }
    }
    return toAvro.apply(new GenericInternalRow(values));
  }

  void finish(HoodieWriteStat baseFile) throws IOException {
    file.finish(baseFile);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
