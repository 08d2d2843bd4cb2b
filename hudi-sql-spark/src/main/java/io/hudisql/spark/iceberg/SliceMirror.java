package io.hudisql.spark.iceberg;

import io.hudisql.core.fetch.SliceFiles;
import io.hudisql.core.iceberg.IcebergLayout;
import io.hudisql.core.iceberg.ShownFile;
import io.hudisql.core.iceberg.ShownGroup;
import io.hudisql.core.parquet.Encryption;
import io.hudisql.core.parquet.SourceFile;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.Footers;
import io.hudisql.core.write.SidecarWriter;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.read.SliceJobs;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.spark.write.WholeRows;
import io.hudisql.table.snapshot.DataFile;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Shows any slice to Iceberg's readers, from the rows that our reader gives. They share its base
 * file if they would read that rightly, less the rows that logs change. All other rows are copied.
 */
final class SliceMirror implements SliceJobs.Job<ShownGroup> {
  private static final long serialVersionUID = 1L;

  private final TableSchema schema;
  private final IcebergLayout layout;

  SliceMirror(TableSchema schema, IcebergLayout layout) {
    this.schema = schema;
    this.layout = layout;
  }

  @Override
  public ShownGroup run(SliceReader reader, SliceFiles files, Configuration conf)
      throws IOException {
    Slice slice = files.slice();
    SidecarWriter sidecars =
        new SidecarWriter(TableDefinition.from(schema.definition()), slice, conf);
    Optional<ShownFile> base = files.base().flatMap(file -> share(slice, file.footer()));
    if (!base.isPresent()) {
      copy(reader, files, position -> true, sidecars, conf);
    } else if (!slice.logs().isEmpty()) {
      long[] changed = reader.loggedPositions(files, conf);
      long rows = base.get().rows();
      sidecars.addDeletes(
          base.get().name(), Arrays.stream(changed).filter(position -> position < rows).toArray());
      copy(reader, files, position -> Arrays.binarySearch(changed, position) >= 0, sidecars, conf);
    }
    List<ShownFile> all = new ArrayList<>(sidecars.written());
    base.ifPresent(all::add);
    return new ShownGroup(slice.partition(), slice.fileId(), all);
  }

  private Optional<ShownFile> share(Slice slice, ParquetMetadata footer) {
    if (SourceFile.isEncrypted(footer)) {
      throw Encryption.refusalToShow(schema.definition().name());
    }
    DataFile base = slice.base().get();
    // A manifest's entry is traced to its group by the file's name.
    return Footers.hasLegacyCalendar(footer) || !base.name().startsWith(slice.fileId() + "_")
        ? Optional.empty()
        : layout.share(slice.partition(), base, footer);
  }

  private void copy(
      SliceReader reader,
      SliceFiles files,
      LongPredicate positions,
      SidecarWriter sidecars,
      Configuration conf)
      throws IOException {
    StructType columns = schema.shownColumns();
    WholeRows values = new WholeRows(columns, layout.parquet());
    try (SidecarWriter.Rows copy = sidecars.rows(layout.parquet())) {
      reader
          .reading(columns.add(RowAddress.POSITION, DataTypes.LongType))
          .forEachRow(
              files,
              conf,
              row -> {
                if (positions.test(row.getLong(columns.length()))) {
                  copy.add(values.of(row));
                }
              });
      copy.finish();
    }
  }
}
