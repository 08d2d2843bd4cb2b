package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Rejects;
import io.hudisql.spark.ingest.SourceOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** Reads text files in order, with about the same number of bytes in each task. */
final class TextFiles implements SourceFormat {
  /** What opening a file costs, in bytes read. */
  private static final long OPENING_BYTES = 256 << 10;

  private static final long MIN_TASK_BYTES = 2 << 20;

  final SparkSession session;
  final TextFile.Decoding decoding;
  private final TextFormat format;
  private final boolean multiLine;

  TextFiles(SparkSession session, SourceOptions options, TextFormat format) {
    this.session = session;
    this.format = format;
    decoding = new TextFile.Decoding(options);
    multiLine = options.flag("multiLine", false);
  }

  @Override
  public boolean namesColumns() {
    return format.namesColumns();
  }

  @Override
  public StructType infer(List<InputFile> files, Reading known) {
    StructType found = format.infer(this, files, known);
    if (found.catalogString().indexOf(TextFile.UNDECODABLE) >= 0) {
      throw decoding.failed().at(files.size() == 1 ? files.get(0).name() : "one of the new files");
    }
    return found;
  }

  @Override
  public LogicalPlan read(List<InputFile> files, Reading reading, boolean describes) {
    List<List<TextSplit>> tasks = tasks(files);
    if (describes) {
      TextSplit.number(
          session,
          tasks.stream().flatMap(List::stream).collect(Collectors.toList()),
          format,
          decoding);
    }
    Broadcast<SharedConf> conf = sharedConf();
    TextFormat textFormat = format;
    TextFile.Decoding textDecoding = decoding;
    JavaRDD<InternalRow> rows =
        distributed(tasks)
            .flatMap(
                split ->
                    split.rows(textFormat, textDecoding, reading, describes, conf.value().get()));
    List<AttributeReference> columns =
        Exprs.attributes(
            describes ? reading.schema().add("record", Rejects.RECORD) : reading.schema());
    return Constructors.LINE.ofRows(session, columns, rows, bytesOf(files));
  }

  Broadcast<SharedConf> sharedConf() {
    return SharedConf.broadcast(session, Sessions.hadoopConf(session));
  }

  JavaRDD<TextSplit> splits(List<InputFile> files) {
    return distributed(tasks(files));
  }

  private JavaRDD<TextSplit> distributed(List<List<TextSplit>> tasks) {
    return Sessions.context(session).parallelize(tasks, tasks.size()).flatMap(List::iterator);
  }

  private static long bytesOf(List<InputFile> files) {
    return files.stream().mapToLong(InputFile::length).sum();
  }

  private List<List<TextSplit>> tasks(List<InputFile> files) {
    long cost = bytesOf(files) + files.size() * OPENING_BYTES;
    long perTask =
        Math.min(
            Sessions.conf(session).filesMaxPartitionBytes(),
            Math.max(MIN_TASK_BYTES, cost / session.sparkContext().defaultParallelism() + 1));
    List<List<TextSplit>> tasks = new ArrayList<>();
    long room = 0;
    for (InputFile file : files) {
      long step = multiLine ? file.length() : perTask;
      for (long start = 0; start < file.length(); start += step) {
        if (room <= 0) {
          tasks.add(new ArrayList<>());
          room = perTask;
        }
        long end = Math.min(file.length(), start + step);
        tasks.get(tasks.size() - 1).add(new TextSplit(file, start, end));
        room -= end - start + OPENING_BYTES;
      }
    }
    return tasks;
  }
}
