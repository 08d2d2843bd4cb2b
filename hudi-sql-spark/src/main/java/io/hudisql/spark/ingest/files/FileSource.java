package io.hudisql.spark.ingest.files;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.ingest.FileLedger;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.Rejects;
import io.hudisql.spark.ingest.Source;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The files under a path that a table has not loaded, whatever their times are. */
public final class FileSource implements Source {
  private static final int SAMPLE_FILES = 100;
  private static final long SAMPLE_BYTES = 32 << 20;

  private final SparkSession session;
  private final SourceFolder folder;
  private final SourceFormat format;
  private final TextValues values;
  private final boolean ignoresUnknown;
  private final boolean mergesSchema;
  private final String name;
  private final Optional<String> rejectsTable;
  private final boolean isJson;
  private final long maxFiles;
  private final long maxBytes;
  private final String changedFiles;
  private final boolean force;
  private final boolean fromStreamer;
  private Reading reading;

  /** For the text in a query's result. */
  private TextValues resultValues;

  /**
   * The files that its columns were chosen for. One that comes later may have others, and waits.
   */
  private Predicate<InputFile> isExamined = file -> true;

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
    rejectsTable = Rejects.tableIn(options);
    isJson = formatName.equalsIgnoreCase("json");
    maxFiles = options.limit("maxFiles", "maxFilesPerTrigger");
    maxBytes = options.limit("maxBytes", "maxBytesPerTrigger");
    changedFiles = options.choice("changedFiles", "fail", "reload", "ignore");
    force = options.flag("force", false);
    fromStreamer = options.flag(SourceOptions.FROM_STREAMER, false);
    refuseLeniency(options);
    if (columns == null) {
      options.atMostOneOf("schema", "mergeSchema");
      // Without a schema, it has the columns of all the files that it samples.
      options.choice("mergeSchema", "true");
    }
    options.atMostOneOf("mergeSchema", "ignoreUnknownColumns");
    mergesSchema = options.flag("mergeSchema", false);
    ignoresUnknown = options.flag("ignoreUnknownColumns", false);
    Optional<String> declared = columns == null ? options.take("schema") : Optional.empty();
    values = new TextValues(options, Sessions.conf(session).sessionLocalTimeZone());
    resultValues = values;
    format = format(formatName.toLowerCase(Locale.ROOT), options);
    if (mergesSchema && !format.namesColumns()) {
      throw options.invalid("'mergeSchema' needs a header to name the columns");
    }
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

  /** No row is ever dropped or nulled, as these options of other loaders would have it. */
  private static void refuseLeniency(SourceOptions options) {
    Set<String> lenient =
        options
            .matching("badRecordsPath|on_error|rescuedDataColumn|columnNameOfCorruptRecord")
            .keySet();
    if (!lenient.isEmpty()) {
      throw Rejects.advised(
          options.invalid("'" + lenient.iterator().next() + "' is no way to take bad records"));
    }
    try {
      options.choice("mode", "FAILFAST");
    } catch (HudiSqlException another) {
      throw Rejects.advised(another);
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
    List<InputFile> sample = newest(files);
    StructType found =
        sample.isEmpty()
            ? new StructType()
            : format.infer(
                sample,
                new Reading(new WantedColumns(new StructType()), values, folders, ignoresUnknown));
    if (found.isEmpty()) {
      throw options.invalid(
          folder + " has no file to take columns from. Give them in the option 'schema'");
    }
    return folders.addedTo(found, files);
  }

  private static List<InputFile> newest(List<InputFile> files) {
    List<InputFile> newestFirst = new ArrayList<>(files);
    Collections.reverse(newestFirst);
    return files.subList(
        files.size() - capped(newestFirst, SAMPLE_FILES, SAMPLE_BYTES).size(), files.size());
  }

  /** With 'mergeSchema', the columns of the files that this table is about to load. */
  public Optional<StructType> columnsToMerge(Snapshot table) throws IOException {
    if (!mergesSchema) {
      return Optional.empty();
    }
    List<InputFile> batch = examineNextBatch(table, folder.list(Sessions.hadoopConf(session)));
    return batch.isEmpty()
        ? Optional.empty()
        : columnsToMerge(columnsOf(batch), reading.declared());
  }

  /** With 'mergeSchema', the given columns, spelled as the table's. */
  public Optional<StructType> columnsToMerge(StructType given, StructType table) {
    return mergesSchema
        ? Optional.of((StructType) FieldNames.spelledAsIn(table, given))
        : Optional.empty();
  }

  private StructType columnsOf(List<InputFile> files) throws IOException {
    return new FolderValues(folder.root()).addedTo(format.infer(files, reading), files);
  }

  private List<InputFile> examineNextBatch(Snapshot table, List<InputFile> files)
      throws IOException {
    FileLedger ledger = FileLedger.of(table, Sessions.hadoopConf(session), name);
    List<InputFile> unread = new ArrayList<>(files);
    unread.removeIf(
        file ->
            ledger.hasPathOf(file)
                && !force
                && (ledger.hasUntouched(file) || !changedFiles.equals("reload")));
    List<InputFile> batch = capped(unread, maxFiles, maxBytes);
    Set<String> names = batch.stream().map(InputFile::name).collect(Collectors.toSet());
    isExamined = file -> names.contains(file.name());
    return batch;
  }

  /**
   * Makes it give a query the declared columns, or else those of the files that this table is about
   * to load. If there is no file at all it has no columns, and takes nothing.
   */
  public void readForQuery(Snapshot table, Optional<String> declared) throws IOException {
    if (declared.isPresent()) {
      readInto(new WantedColumns(StructType.fromDDL(declared.get())));
      return;
    }
    List<InputFile> all = folder.list(Sessions.hadoopConf(session));
    Set<InputFile> batch = new HashSet<>(examineNextBatch(table, all));
    // JSON leaves out a field that is NULL, so a small batch may lack one that the query names.
    Set<InputFile> sample = new HashSet<>(isJson || batch.isEmpty() ? newest(all) : batch);
    all.removeIf(file -> !batch.contains(file) && !sample.contains(file));
    StructType found = all.isEmpty() ? new StructType() : columnsOf(all);
    if (found.isEmpty() && !batch.isEmpty()) {
      throw ErrorClass.HUDI_INVALID_INPUT.with(
          folder, "its new files show no columns. Give them in the option 'schema'");
    }
    if (Arrays.stream(found.fields())
        .anyMatch(column -> column.metadata().equals(CsvFormat.DECIMAL_COMMAS))) {
      resultValues = values.distrustingPoints();
    }
    readInto(
        new WantedColumns(
            format instanceof TextFiles ? FileQuery.withDecimals(found, reading) : found));
  }

  /** The result of a query of these files, for a table of these columns. */
  public LogicalPlan fitted(LogicalPlan query, WantedColumns columns) {
    return FileQuery.fitted(query, readingInto(columns, resultValues));
  }

  /** Makes it give these columns. */
  public void readInto(WantedColumns columns) {
    reading = readingInto(columns, values);
  }

  private Reading readingInto(WantedColumns columns, TextValues text) {
    return new Reading(columns, text, new FolderValues(folder.root()), ignoresUnknown);
  }

  @Override
  public StructType schema() {
    return reading.schema();
  }

  @Override
  public Optional<StructType> metadata() {
    return Optional.of(FileMetadata.TYPE);
  }

  @Override
  public Optional<String> rejectsTable() {
    return rejectsTable;
  }

  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    if (schema().isEmpty()) {
      return Optional.empty();
    }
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

    Map<InputFile, Long> unchanged = unchanged(touched, ledger);
    for (InputFile file : touched) {
      Long content = unchanged.get(file);
      if (content != null) {
        ledger.add(file, content);
      } else if (changedFiles.equals("reload")) {
        unread.add(file);
      } else {
        boolean isSure = !ledger.hasLengthOf(file) || canCompare(file, ledger);
        throw intake.changed(
            name,
            file.name()
                + (isSure ? " has changed" : " was written again and may have changed")
                + " since it was loaded. Set 'changedFiles' to 'reload' or 'ignore'");
      }
    }

    unread.removeIf(isExamined.negate());
    List<InputFile> batch = capped(unread, maxFiles, maxBytes);
    unread.subList(batch.size(), unread.size()).forEach(ledger::leave);
    ContentHashes.of(session, batch).forEach(ledger::add);
    if (batch.isEmpty()) {
      return Optional.empty();
    }
    intake.mayReject(this, () -> read(batch, intake, true));
    return Optional.of(read(batch, intake, false));
  }

  private LogicalPlan read(List<InputFile> batch, Intake intake, boolean describes) {
    LogicalPlan rows = format.read(batch, reading, describes);
    return intake.readsMetadataOf(this)
        ? FileMetadata.addedTo(rows, schema().length(), batch)
        : rows;
  }

  /** Those of the files that surely hold what was loaded, with their hashes. */
  private Map<InputFile, Long> unchanged(List<InputFile> touched, FileLedger ledger) {
    List<InputFile> files = new ArrayList<>(touched);
    files.removeIf(file -> !ledger.hasLengthOf(file) || !canCompare(file, ledger));
    Map<InputFile, Long> hashes = ContentHashes.of(session, files);
    List<InputFile> older = new ArrayList<>();
    for (InputFile file : files) {
      if (ledger.contentOf(file) == FileLedger.UNKNOWN) {
        older.add(file);
      } else if (!Objects.equals(hashes.get(file), ledger.contentOf(file))) {
        hashes.remove(file);
      }
    }
    Iterator<Long> ends = FileTasks.map(session, older, ContentHashes::ofEnds).iterator();
    for (InputFile file : older) {
      if (ends.next() != ledger.endsOf(file)) {
        hashes.remove(file);
      }
    }
    return hashes;
  }

  private static boolean canCompare(InputFile file, FileLedger ledger) {
    return ledger.contentOf(file) != FileLedger.UNKNOWN
        || (ledger.endsOf(file) != FileLedger.UNKNOWN && ContentHashes.endsMeet(file));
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
}
