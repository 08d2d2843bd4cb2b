package io.hudisql.spark.clone;

import io.hudisql.core.fetch.StoredParquet;
import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.Type;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** What the footers of another format's files say, as a job reads them. */
final class Survey implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Each set of columns that some file holds in a form that we know. */
  private final Set<Set<String>> matches = new HashSet<>();

  private final List<RowGroup> rowGroups = new ArrayList<>();

  /** The least that one task takes of a file. */
  static final class RowGroup implements Serializable {
    private static final long serialVersionUID = 1L;

    final ListedFile file;
    final int index;
    final long bytes;
    private final int layout;

    private RowGroup(ListedFile file, ParquetMetadata footer, int index) {
      this.file = file;
      this.index = index;
      bytes = footer.getBlocks().get(index).getCompressedSize();
      layout = layoutOf(footer);
    }

    /** Whether the file still has the columns and row groups that were seen. */
    boolean isOf(ParquetMetadata footer) {
      return layout == layoutOf(footer);
    }

    private static int layoutOf(ParquetMetadata footer) {
      return Objects.hash(
          footer.getFileMetaData().getSchema().toString(), footer.getBlocks().size());
    }
  }

  private Survey() {}

  static Survey of(
      SparkSession session, ConnectorFiles files, TableSchema clone, Broadcast<SharedConf> conf) {
    Survey all = new Survey();
    if (!files.all.isEmpty()) {
      StoredFields names = files.names;
      int tasks = Math.min(files.all.size(), session.sparkContext().defaultParallelism());
      Jobs.collect(
              Jobs.map(
                  Sessions.context(session).parallelize(files.all, tasks),
                  (task, own) ->
                      Collections.singleton(of(own, names, clone, conf.value().get())).iterator()))
          .forEach(all::add);
    }
    return all;
  }

  private static Survey of(
      Iterator<ListedFile> own, StoredFields names, TableSchema clone, Configuration conf)
      throws IOException {
    List<ListedFile> files = new ArrayList<>();
    own.forEachRemaining(files::add);
    List<Type> wanted =
        ChunkCopy.columnsOf(clone, name -> FieldPath.indexOf(clone.columns(), name) >= 0);
    Survey all = new Survey();
    Requests.map(files, file -> of(file, names, wanted, conf)).forEach(all::add);
    return all;
  }

  private static Survey of(
      ListedFile file, StoredFields names, List<Type> wanted, Configuration conf) {
    Survey one = new Survey();
    StoredParquet opened = ListedFile.ifReadable(() -> file.open(conf, false)).orElse(null);
    one.matches.add(
        new HashSet<>((opened == null ? ColumnMatch.NONE : names.match(opened, wanted)).columns()));
    for (int i = 0; opened != null && i < opened.footer().getBlocks().size(); i++) {
      one.rowGroups.add(new RowGroup(file, opened.footer(), i));
    }
    return one;
  }

  private void add(Survey other) {
    matches.addAll(other.matches);
    rowGroups.addAll(other.rowGroups);
  }

  /** Whether some file has one of these columns in a form that we know. */
  boolean findsAny(Set<String> columns) {
    return matches.stream().anyMatch(match -> !Collections.disjoint(match, columns));
  }

  /** Whether every file has this column so. */
  boolean findsInAll(String column) {
    return matches.stream().allMatch(match -> match.contains(column));
  }

  /** Nothing unless every footer could be read. In the order of the files. */
  Optional<List<RowGroup>> rowGroups() {
    return matches.contains(Collections.emptySet()) || rowGroups.isEmpty()
        ? Optional.empty()
        : Optional.of(rowGroups);
  }
}
