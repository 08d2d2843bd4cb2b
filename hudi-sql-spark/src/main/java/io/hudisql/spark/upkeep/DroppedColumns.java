package io.hudisql.spark.upkeep;

import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.storage.Storage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.Type;
import org.apache.hudi.internal.schema.Types;
import org.apache.hudi.storage.StoragePath;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.GroupType;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** Finds the base files that store a column or a nested field which the table no longer has. */
final class DroppedColumns implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TableDefinition table;
  private final ColumnHistory history;
  private final Set<Integer> current;

  private DroppedColumns(TableDefinition table) {
    this.table = table;
    history = table.history().started(table.schema());
    current = new HashSet<>(new InternalSchema(history.columns()).getAllIds());
  }

  static List<Slice> heldBy(SparkSession session, Snapshot snapshot, List<Slice> slices) {
    if (slices.isEmpty()) {
      return Collections.emptyList();
    }
    DroppedColumns dropped = new DroppedColumns(snapshot.definition());
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, snapshot.handle().conf());
    return Sessions.context(session)
        .parallelize(
            slices, Math.min(slices.size(), 2 * session.sparkContext().defaultParallelism()))
        .filter(slice -> slice.base().isPresent() && dropped.areIn(slice, conf.value().get()))
        .collect();
  }

  private boolean areIn(Slice slice, Configuration conf) throws IOException {
    DataFile base = slice.base().get();
    Path path = Storage.hadoopPath(new StoragePath(table.folder(slice.partition()), base.name()));
    try (ParquetFileReader file = ParquetFileReader.open(HadoopInputFile.fromPath(path, conf))) {
      return areIn(file.getFileMetaData().getSchema(), history.columnsAt(base.instant()));
    }
  }

  /**
   * @param known what the table had at this place when the file was written
   */
  private boolean areIn(org.apache.parquet.schema.Type stored, Type known) {
    if (stored.isPrimitive() || !known.isNestedType()) {
      return false;
    }
    GroupType group = stored.asGroupType();
    if (known instanceof Types.ArrayType) {
      return areIn(elementOf(group), ((Types.ArrayType) known).elementType());
    }
    if (known instanceof Types.MapType) {
      GroupType entry = group.getType(0).asGroupType();
      return areIn(entry.getType(1), ((Types.MapType) known).valueType());
    }
    for (org.apache.parquet.schema.Type part : group.getFields()) {
      Types.Field field = ((Types.RecordType) known).fieldByNameCaseInsensitive(part.getName());
      if (field == null
          ? !part.getName().equals(HoodieRecord.OPERATION_METADATA_FIELD)
          : !current.contains(field.fieldId()) || areIn(part, field.type())) {
        return true;
      }
    }
    return false;
  }

  /** Older writers leave out the level between a list and its element. */
  private static org.apache.parquet.schema.Type elementOf(GroupType list) {
    org.apache.parquet.schema.Type repeated = list.getType(0);
    boolean isElement =
        repeated.isPrimitive()
            || repeated.asGroupType().getFieldCount() > 1
            || repeated.getName().equals("array");
    return isElement ? repeated : repeated.asGroupType().getType(0);
  }
}
