package io.hudisql.spark.clone;

import io.hudisql.core.fetch.FileLine;
import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.read.Batches;
import io.hudisql.spark.read.ParquetSource;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.table.definition.AvroNames;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.Type;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Rows that we decode ourselves, from the bytes that are fetched for the copy. A connector would
 * open each file again, with several requests in a row.
 */
final class DecodedRows implements SourceRows {
  private final Recipe recipe;
  private final Configuration conf;
  private final UnsafeProjection payload;
  private final FileLine<Tuple2<StoredParquet, List<Survey.RowGroup>>> line = new FileLine<>();
  private final JoinedRow input = new JoinedRow();
  private @Nullable StoredParquet file;
  private @Nullable Batches batches;
  private @Nullable ColumnarBatch batch;
  private int rowInBatch;
  private boolean startsFile;

  /** How the payload is made of the files' columns, the position and the folders' columns. */
  static final class Recipe implements Reader<List<Survey.RowGroup>> {
    private static final long serialVersionUID = 1L;

    private final List<Expression> payload;
    private final List<Attribute> stored;
    private final List<Attribute> inputs;
    private final StoredFields names;

    Recipe(
        List<Expression> payload,
        List<Attribute> stored,
        Attribute position,
        List<Attribute> ofFolders,
        StoredFields names) {
      this.payload = payload;
      this.stored = stored;
      this.names = names;
      inputs = new ArrayList<>(stored);
      inputs.add(position);
      inputs.addAll(ofFolders);
    }

    @Override
    public SourceRows read(Iterator<List<Survey.RowGroup>> share, Configuration conf)
        throws IOException {
      return new DecodedRows(this, share.next(), conf);
    }
  }

  private DecodedRows(Recipe recipe, List<Survey.RowGroup> share, Configuration conf)
      throws IOException {
    this.recipe = recipe;
    this.conf = conf;
    Map<String, List<Survey.RowGroup>> byFile = new LinkedHashMap<>();
    share.forEach(
        group -> byFile.computeIfAbsent(group.file.path, path -> new ArrayList<>()).add(group));
    for (List<Survey.RowGroup> groups : byFile.values()) {
      StoredParquet opened = groups.get(0).file.open(conf, groups.get(0).index == 0);
      line.add(new Tuple2<>(opened, groups), Collections.singletonList(opened.file()));
    }
    payload = UnsafeProjection.create(Scala.seq(recipe.payload), Scala.seq(recipe.inputs));
  }

  @Override
  public @Nullable UnsafeRow next() throws IOException {
    startsFile = false;
    while (batch == null || rowInBatch == batch.numRows()) {
      TaskContext.get().killTaskIfInterrupted();
      batch = batches == null ? null : batches.next();
      rowInBatch = 0;
      if (batch == null) {
        if (line.isEmpty()) {
          return null;
        }
        Tuple2<StoredParquet, List<Survey.RowGroup>> next = line.next();
        enter(next._1(), next._2());
      }
    }
    return payload.apply(input.withLeft(batch.getRow(rowInBatch++)));
  }

  private void enter(StoredParquet next, List<Survey.RowGroup> groups) throws IOException {
    close();
    file = next;
    startsFile = true;
    input.withRight(groups.get(0).file.folderValues);
    ParquetMetadata footer = next.footer();
    if (!groups.get(0).isOf(footer)) {
      throw next.file().damaged("it was replaced while it was cloned");
    }
    StructType columns = new StructType();
    for (Attribute column : recipe.stored) {
      Type inFile =
          recipe.names.find(
              footer.getFileMetaData().getSchema(),
              Collections.singletonList(AvroNames.of(column.name())));
      columns = columns.add(Objects.requireNonNull(inFile).getName(), column.dataType());
    }
    int first = groups.get(0).index;
    batches =
        ParquetSource.readAsNamed(
            conf, next, columns, footer.getBlocks().subList(first, first + groups.size()));
  }

  @Override
  public boolean startsFile() {
    return startsFile;
  }

  @Override
  public Optional<StoredParquet> openFile() {
    return Optional.ofNullable(file);
  }

  @Override
  public void close() throws IOException {
    try (Batches closing = batches) {
      batches = null;
    }
  }
}
