package io.hudisql.spark.ingest;

import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.hudisql.core.commit.Transaction;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.Producer;
import io.hudisql.table.definition.StoredSettings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * A load's rejected records, on their way to the rejects table. No commit spans two tables, so they
 * are first written under the loaded table, whose commit names them in a position. Whoever finds
 * them there may deliver them, since the rejects table reads them as a source, once.
 */
public final class Outbox implements Source {
  /** The rejects table's: those of {@link Rejects#RECORD}, and the loaded table's version. */
  public static final StructType COLUMNS = Rejects.RECORD.add("version", DataTypes.StringType);

  static final String POSITION = "hudi-sql.rejects";

  private static final String FOLDER = StoredSettings.FOLDER + "/rejects";
  private static final String SUFFIX = ".json.gz";

  private final SparkSession session;
  private final TableHandle owner;
  private final Position position;

  private Outbox(SparkSession session, Transaction transaction, Position position) {
    this.session = session;
    this.owner = transaction.snapshot().handle();
    this.position = position;
  }

  /** The one that the attempt's snapshot names. It may have been delivered. */
  public static Optional<Outbox> of(SparkSession session, Transaction transaction)
      throws IOException {
    return Optional.ofNullable(transaction.positions().all().get(POSITION))
        .map(
            text -> new Outbox(session, transaction, Position.parse(transaction.snapshot(), text)));
  }

  /** Spares later loads a look at one that has been delivered. */
  public static void forget(Transaction transaction) throws IOException {
    transaction.positions().remove(POSITION);
  }

  /**
   * Writes the records, for a transaction that has begun to commit with its rows.
   *
   * @param records the text of each field of {@link Rejects#RECORD}
   */
  public static Outbox write(
      SparkSession session,
      Transaction transaction,
      TableIdentifier table,
      JavaRDD<String[]> records)
      throws IOException {
    TableHandle owner = transaction.snapshot().handle();
    String version = transaction.comingVersion();
    String folder = folderOf(owner).toString();
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, owner.conf());
    List<String> files =
        Jobs.collect(
            Jobs.map(
                records,
                (task, all) -> {
                  Path file = new Path(folder, version + "-" + UUID.randomUUID() + SUFFIX);
                  write(file, conf.value().get(), all);
                  return Collections.singleton(file.getName()).iterator();
                }));
    // It is of a kind that every release knows, and carries forward.
    Position position =
        new Position(Position.Kind.TRANSACTION, version)
            .with("name", "rejects:" + InputFile.withoutPassword(owner.location()))
            .with("database", table.database().get())
            .with("table", InputFile.withoutPassword(table.table()))
            .with("files", files);
    transaction.positions().put(POSITION, position.toJson());
    return new Outbox(session, transaction, position);
  }

  private static void write(Path file, Configuration conf, Iterator<String[]> records)
      throws IOException {
    try (OutputStream out = file.getFileSystem(conf).create(file, false);
        SequenceWriter json =
            Position.JSON
                .writer()
                .without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .writeValues(new GZIPOutputStream(out))) {
      while (records.hasNext()) {
        json.write(records.next());
      }
    }
  }

  /** The rejects table. */
  public TableIdentifier destination() {
    return CatalogTables.name(position.get("database").asText(), position.get("table").asText());
  }

  @Override
  public StructType schema() {
    return COLUMNS;
  }

  /** A table has one at a time, so only the last can come again. Versions need not rise. */
  @Override
  public Optional<LogicalPlan> take(Intake intake) throws IOException {
    String name = position.get("name").asText();
    Optional<Position> last = intake.position(name, Position.Kind.TRANSACTION);
    if (last.filter(had -> had.at().equals(position.at())).isPresent() || !isFull()) {
      return Optional.empty();
    }
    intake.move(name, new Position(Position.Kind.TRANSACTION, position.at()));
    return Optional.of(rows());
  }

  /** False once someone has begun to {@link #clear} it. */
  public boolean isFull() throws IOException {
    return listing().containsAll(files());
  }

  private LogicalPlan rows() {
    String folder = folderOf(owner).toString();
    String version = position.at();
    Broadcast<SharedConf> conf = SharedConf.broadcast(session, owner.conf());
    JavaRDD<InternalRow> rows =
        Jobs.map(
            Sessions.context(session).parallelize(files(), files().size()),
            (task, file) -> read(new Path(folder, file.next()), conf.value().get(), version));
    return Constructors.LINE.ofRows(session, Exprs.attributes(COLUMNS), rows, Long.MAX_VALUE);
  }

  private static Iterator<InternalRow> read(Path file, Configuration conf, String version)
      throws IOException {
    InputStream in = file.getFileSystem(conf).open(file);
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeQuietly(in));
    // Given a stream, Jackson would take the first record for an array of them all.
    Iterator<String[]> records =
        Position.JSON.readValues(
            Position.JSON.createParser(new GZIPInputStream(in)), String[].class);
    return Producer.of(() -> records.hasNext() ? row(records.next(), version) : null);
  }

  private static InternalRow row(String[] record, String version) {
    @Nullable Object[] row =
        Stream.concat(Arrays.stream(record), Stream.of(version))
            .map(UTF8String::fromString)
            .toArray();
    row[Rejects.LINE] = record[Rejects.LINE] == null ? null : Long.valueOf(record[Rejects.LINE]);
    return new GenericInternalRow(row);
  }

  /**
   * Deletes its files once they are delivered, and those of attempts that began before it. None of
   * those can commit any more, since positions change in the order of versions.
   */
  public void clear() throws IOException {
    List<String> names = listing();
    names.removeIf(name -> name.split("-", 2)[0].compareTo(position.at()) > 0);
    delete(names);
  }

  /** For an attempt that surely has not committed. */
  public void discard() throws IOException {
    delete(files());
  }

  private void delete(List<String> names) throws IOException {
    for (String name : names) {
      owner.files().delete(new Path(folderOf(owner), name), false);
    }
  }

  private List<String> files() {
    return Arrays.asList(Position.JSON.convertValue(position.get("files"), String[].class));
  }

  private List<String> listing() throws IOException {
    try {
      return Arrays.stream(owner.files().listStatus(folderOf(owner)))
          .map(file -> file.getPath().getName())
          .collect(Collectors.toCollection(ArrayList::new));
    } catch (FileNotFoundException none) {
      return new ArrayList<>();
    }
  }

  private static Path folderOf(TableHandle table) {
    return new Path(table.metaFolder(), FOLDER);
  }
}
