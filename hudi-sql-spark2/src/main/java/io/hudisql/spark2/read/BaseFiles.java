package io.hudisql.spark2.read;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark2.table.Hudi0Snapshot;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.AvroConversionUtils;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Reads some columns of base files by Spark's Parquet reader. */
final class BaseFiles implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String avroJson;
  private final StructType columns;
  private final Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> reader;

  /**
   * @param filters rule out row groups, so rows' positions are then unknown
   */
  BaseFiles(
      SparkSession session,
      Hudi0Snapshot snapshot,
      Predicate<String> wanted,
      List<org.apache.spark.sql.sources.Filter> filters) {
    Schema all = HoodieAvroUtils.addMetadataFields(snapshot.definition().schema());
    Schema some = Schema.createRecord(all.getName(), null, all.getNamespace(), false);
    some.setFields(
        all.getFields().stream()
            .filter(field -> wanted.test(field.name()))
            .map(field -> new Schema.Field(field.name(), field.schema(), null, field.defaultVal()))
            .collect(Collectors.toList()));
    avroJson = some.toString();
    columns = AvroConversionUtils.convertAvroSchemaToStructType(some);
    reader =
        new ParquetFileFormat()
            .buildReaderWithPartitionValues(
                session,
                columns,
                new StructType(),
                columns,
                Scala.seq(filters),
                Scala.immutable(Collections.emptyMap()),
                new Configuration(snapshot.handle().conf()));
  }

  Schema avro() {
    return new Schema.Parser().parse(avroJson);
  }

  /** In the table's order. */
  StructType columns() {
    return columns;
  }

  /** The row groups whose middle is in this range of bytes. The next row overwrites each. */
  Iterator<InternalRow> read(Path file, long start, long length) {
    // Spark calls its batches rows.
    scala.collection.Iterator<?> parts =
        reader.apply(
            new PartitionedFile(
                InternalRow.empty(), file.toUri().toString(), start, length, new String[0]));
    return new Producer<InternalRow>() {
      private Iterator<InternalRow> batch = Collections.emptyIterator();

      @Override
      protected @Nullable InternalRow produce() {
        while (!batch.hasNext() && parts.hasNext()) {
          Object part = parts.next();
          if (part instanceof InternalRow) {
            return (InternalRow) part;
          }
          batch = ((ColumnarBatch) part).rowIterator();
        }
        return batch.hasNext() ? batch.next() : null;
      }
    };
  }
}
