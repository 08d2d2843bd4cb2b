package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.FileLedger;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.Source;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.spark.session.Sessions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The files under a path that a table has not loaded, whatever their times are. */
public final class FileSource implements Source {
  private static final int SAMPLE_FILES = 100;
  private static final long SAMPLE_BYTES = 32 << 20;
  private static final int HASHED_AT_EACH_END = 64 << 10;

  private final SparkSession session;
  private final SourceFolder folder;
  private final SourceFormat format;
  private final Reading reading;
  private final String name;
  private final long maxFiles;
  private final long maxBytes;
  private final String changedFiles;
  private final boolean force;
  private final boolean fromStreamer;

  /**
   * @param columns null to take them from the options, or else from the newest files
   */
  public FileSource(
      SparkSession session,
      String formatName,
      SourceOptions options,
      @Nullable WantedColumns columns) {
    this.session = session;
    name = options.take("name").orElse("files");
    maxFiles = options.limit("maxFiles", "maxFilesPerTrigger");
    maxBytes = options.limit("maxBytes", "maxBytesPerTrigger");
    changedFiles = options.choice("changedFiles", "fail", "reload", "ignore");
    force = options.flag("force", false);
    fromStreamer = options.flag(SourceOptions.FROM_STREAMER, false);
    // No row is ever dropped or nulled, and columns always go by name in each file.
    options.choice("mode", "FAILFAST");
    options.take("mergeSchema");
    boolean ignoresUnknown = options.flag("ignoreUnknownColumns", false);
    Optional<String> declared = columns == null ? options.take("schema") : Optional.empty();
    TextValues values = new TextValues(options, Sessions.conf(session).sessionLocalTimeZone());
    format = format(formatName.toLowerCase(Locale.ROOT), options);
    try {
      folder = new SourceFolder(options, Sessions.hadoopConf(session));
      options.refuseRest(formatName);
      FolderValues folders = new FolderValues(folder.root());
      WantedColumns wanted =
          columns != null
              ? columns
              : new WantedColumns(
                  declared.isPresent()
                      ? StructType.fromDDL(declared.get())
                      : infer(folders, options));
      reading = new Reading(wanted, values, folders, ignoresUnknown);
    } catch (IOException e) {
      throw options.invalid("its path cannot be read: " + e).causedBy(e);
    }
  }

  private SourceFormat format(String formatName, SourceOptions options) {
    switch (formatName) {
      case "csv":
        return new TextFiles(session, options, new CsvFormat(options));
      case "json":
        return new TextFiles(session, options, new JsonFormat(options));
      case "parquet":
      case "orc":
      case "avro":
        return new TypedFiles(session, formatName, options);
      default:
        throw options.invalid(
            "'" + formatName + "' is not a format. Files are csv, json, parquet, avro or orc");
    }
  }

  private StructType infer(FolderValues folders, SourceOptions options) throws IOException {
    List<InputFile> files = folder.list(Sessions.hadoopConf(session));
    List<InputFile> newestFirst = new ArrayList<>(files);
    Collections.reverse(newestFirst);
    List<InputFile> sample = new ArrayList<>(capped(newestFirst, SAMPLE_FILES, SAMPLE_BYTES));
    Collections.reverse(sample);
    StructType found = sample.isEmpty() ? new StructType() : format.infer(sample);
    if (found.isEmpty()) {
      throw options.invalid(
          folder + " has no file to take columns from. Give them in the option 'schema'");
    }
    return folders.addedTo(found, files);
  }

  @Override
  public StructType schema() {
    return reading.schema();
  }

  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    FileLedger ledger = intake.ledger(name);
    long streamed = fromStreamer && ledger.isNew() ? streamerTime(intake) : Long.MIN_VALUE;
    List<InputFile> unread = new ArrayList<>();
    List<InputFile> touched = new ArrayList<>();
    for (InputFile file :
        ledger.listing(folder.identity(), () -> folder.list(Sessions.hadoopConf(session)))) {
      if (file.modified() <= streamed) {
        ledger.add(file, FileLedger.UNKNOWN);
      } else if (!ledger.hasPathOf(file) || force) {
        unread.add(file);
      } else if (!ledger.hasUntouched(file) && !changedFiles.equals("ignore")) {
        touched.add(file);
      }
    }

    Iterator<Long> contents = FileTasks.map(session, touched, FileSource::contentHash).iterator();
    for (InputFile file : touched) {
      long content = contents.next();
      if (ledger.hasContentOf(file, content)) {
        ledger.add(file, content);
      } else if (changedFiles.equals("reload")) {
        unread.add(file);
      } else {
        throw intake.changed(
            name,
            file.name()
                + " has changed since it was loaded. Set 'changedFiles' to 'reload' or 'ignore'");
      }
    }

    List<InputFile> batch = capped(unread, maxFiles, maxBytes);
    unread.subList(batch.size(), unread.size()).forEach(ledger::leave);
    Iterator<Long> batchContents =
        FileTasks.map(session, batch, FileSource::contentHash).iterator();
    batch.forEach(file -> ledger.add(file, batchContents.next()));
    return batch.isEmpty() ? Optional.empty() : Optional.of(format.read(batch, reading));
  }

  /** Streamer has read the files that were last changed by then. */
  private static long streamerTime(Intake intake) {
    String checkpoint = intake.streamerCheckpoint();
    if (!checkpoint.matches("\\d{13}")) {
      throw intake.foreignCheckpoint("files");
    }
    return Long.parseLong(checkpoint);
  }

  /** The first files within both limits, and at least one. */
  private static List<InputFile> capped(List<InputFile> files, long count, long bytes) {
    List<InputFile> first = new ArrayList<>();
    long left = bytes;
    for (InputFile file : files) {
      left -= file.length();
      if (!first.isEmpty() && (first.size() >= count || left < 0)) {
        break;
      }
      first.add(file);
    }
    return first;
  }

  /** Of a file's two ends, which tells one that was only delivered again from one that changed. */
  private static long contentHash(InputFile file, Configuration conf) throws IOException {
    byte[] part = new byte[(int) Math.min(HASHED_AT_EACH_END, file.length())];
    CRC32 hash = new CRC32();
    try (FSDataInputStream in = file.path().getFileSystem(conf).open(file.path())) {
      for (long offset : new long[] {0, file.length() - part.length}) {
        in.readFully(offset, part);
        hash.update(part, 0, part.length);
      }
    }
    return FileLedger.UNKNOWN + 1 + hash.getValue();
  }
}
