package io.hudisql.spark.write;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.write.BaseFileWriter;
import io.hudisql.core.write.MetaColumns;
import io.hudisql.core.write.RowGroupGraft;
import io.hudisql.core.write.RowValues;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.write.Destination;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The new file groups that one task makes of another table's files, one after another. */
public final class GraftedFiles implements Closeable {
  private final TaskFiles files;
  private final TableSchema schema;
  private final MetaColumns meta;
  private final Collection<String> constants;
  private Set<String> copied = Collections.emptySet();
  private StructType given = new StructType();
  private @Nullable RowShredder others;
  private @Nullable RowShredder matched;
  private @Nullable StoredParquet source;
  private ColumnMatch match = ColumnMatch.NONE;
  private @Nullable BaseFileWriter file;
  private @Nullable RowGroupGraft graft;

  /**
   * For the running task.
   *
   * @param schema under its stored names
   * @param constants the columns that have one value in each file
   */
  public GraftedFiles(
      WriteContext context, TableSchema schema, Collection<String> constants, Configuration conf) {
    this.files = WriteJob.taskFiles(context, conf);
    this.schema = schema;
    this.constants = constants;
    this.meta = new MetaColumns(context, TaskContext.getPartitionId());
  }

  /** Starts a file, once the last one has ended. */
  public BaseFileWriter begin(Destination group) throws IOException {
    file = new BaseFileWriter(files, meta, group, null);
    return file;
  }

  /**
   * Says where the next rows come from.
   *
   * @param rowColumns the columns of those rows, which need values only where none is matched
   */
  public void takeFrom(@Nullable StoredParquet next, ColumnMatch itsMatch, StructType rowColumns)
      throws IOException {
    endRowGroup();
    source = itsMatch.columns().isEmpty() ? null : next;
    match = itsMatch;
    if (others == null || !copied.equals(match.columns()) || !given.equals(rowColumns)) {
      copied = match.columns();
      given = rowColumns;
      others =
          RowShredder.of(schema, name -> !copied.contains(name), given).withConstants(constants);
      matched = null;
    }
  }

  /** Whether the row would be the first of a row group, so that the file can end before it. */
  public boolean endsRowGroupBefore(long position) throws IOException {
    if (graft != null && !graft.takes(position)) {
      endRowGroup();
    }
    return graft == null;
  }

  /**
   * Adds the row that has this position in the source.
   *
   * @param key empty if the record key is matched
   */
  public void add(long position, byte[] key, InternalRow row) throws IOException {
    RowValues values = Objects.requireNonNull(others).of(row);
    if (source == null) {
      Objects.requireNonNull(file).insert(key, values);
      return;
    }
    if (endsRowGroupBefore(position)) {
      graft = Objects.requireNonNull(file).graft(source, match, position);
    }
    Objects.requireNonNull(graft).add(position, key, values);
  }

  /** Gives the last row these values in the matched columns too. */
  public void change(InternalRow row) {
    if (matched == null) {
      matched = RowShredder.of(schema, copied::contains, given);
    }
    Objects.requireNonNull(graft).change(matched.of(row));
  }

  private void endRowGroup() throws IOException {
    if (graft != null) {
      graft.finish();
      graft = null;
    }
  }

  public void endFile() throws IOException {
    endRowGroup();
    Objects.requireNonNull(file).finish();
    file = null;
  }

  public List<WrittenFile> finish() throws IOException {
    return files.finish();
  }

  /** Without {@link #finish}, it deletes the files. */
  @Override
  public void close() throws IOException {
    try (TaskFiles closing = files) {
      if (file != null) {
        file.close();
      }
    }
  }
}
