package io.hudisql.spark.format;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.analysis.WriteOptions;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.analysis.DataFrameWrite;
import io.hudisql.spark.analysis.HudiOperation;
import io.hudisql.spark.analysis.PathRead;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.command.ChangeCommand;
import io.hudisql.spark.ddl.MergeEvolution;
import io.hudisql.spark.ddl.ReplaceRowsCommand;
import io.hudisql.spark.ddl.TableBuild;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.storage.MetaFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** One write of a job to Hudi's data source. It creates the table if there is none. */
final class JobWrite {
  private final SparkSession session;
  private final JobOptions job;
  private final TableHandle handle;
  private LogicalPlan rows;
  private LogicalPlan data;
  private Optional<HiveSync> sync = Optional.empty();
  private boolean replacesColumns;

  JobWrite(SparkSession session, JobOptions job, LogicalPlan rows) throws IOException {
    this.session = session;
    this.job = job;
    this.rows = rows;
    data = withoutMetaColumns(rows);

    String path = PathRead.pathIn(job.given());
    handle = HudiTables.handle(session, path, new Path(path), Collections.emptyMap());
  }

  static LogicalPlan withoutMetaColumns(LogicalPlan rows) {
    List<Attribute> columns = Plans.output(rows);
    return columns.removeIf(column -> HoodieRecord.HOODIE_META_COLUMNS.contains(column.name()))
        ? Plans.project(columns, rows)
        : rows;
  }

  /** The table at the job's path. */
  Optional<HudiTable> find() {
    try {
      Snapshot latest = handle.latest();
      return Optional.of(new HudiTable(session, latest, null));
    } catch (HudiSqlException failure) {
      if (failure.errorClass() != ErrorClass.HUDI_NOT_A_TABLE) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  void run(Optional<HudiTable> found, SaveMode mode) throws IOException {
    if (job.operation().deletes() && (mode != SaveMode.Append || !found.isPresent())) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "the operation " + job.operation(),
          "it needs append mode, and a table at " + handle.name());
    }
    if (!found.isPresent()) {
      if (!create()) {
        run(Optional.of(find().orElseThrow(this::occupied)), mode);
        return;
      }
    } else if (mode == SaveMode.ErrorIfExists) {
      throw ErrorClass.HUDI_LOCATION_IN_USE.with(
          "a table", handle.location(), "one already exists there. Use append or overwrite mode");
    } else if (mode != SaveMode.Ignore) {
      change(found.get(), mode == SaveMode.Overwrite);
    }
    sync.ifPresent(entry -> entry.finish(handle));
  }

  /** Hudi's writer takes such a folder. A first write of its own that failed leaves one. */
  private HudiSqlException occupied() {
    return ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
        "start", handle.name(), "its folder has files, but no table with columns. Empty it first");
  }

  /** Returns false if the folder is not empty, as when another job got there first. */
  private boolean create() throws IOException {
    Map<String, String> definition = job.definitionAtPath(data.schema());
    new JobLayout(job, data.schema())
        .checkColumns(handle.name(), TableProperties.PRIMARY_KEY, TableProperties.PARTITION_FIELDS);
    job.clustering().ifPresent(names -> definition.put(ClusterColumns.PROPERTY, names));
    try {
      return TableBuild.create(session, request(definition), handle, this::writeFirstRows);
    } catch (HudiSqlException failure) {
      if (failure.errorClass() != ErrorClass.HUDI_LOCATION_IN_USE) {
        throw failure;
      }
      return false;
    }
  }

  private void writeFirstRows(Target empty) {
    refuseTimestampPartitions(empty.schema());
    TableDefinition table = TableDefinition.from(empty.schema().definition());
    sync = HiveSync.of(session, job, table);
    Map<String, String> options = job.forWrite(table, data.schema());
    // Hudi's readers find no columns in a table without a commit.
    noting(new DataFrameWrite(session, empty, options, data, true).firstRows(), true).run(session);
  }

  private void refuseTimestampPartitions(TableSchema table) {
    if (!new Partitioning(table).isGenerated()
        && table.partitionFields().stream()
            .anyMatch(field -> field.type() instanceof TimestampType)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "partition by a timestamp as Hudi does",
          handle.name(),
          "its operations spell one in different ways. Partition by a date, or use TimestampBasedKeyGenerator");
    }
  }

  private TableRequest request(Map<String, String> settings) {
    return new TableRequest(
        session,
        CatalogTables.describe(
            CatalogTables.name("hudi", handle.location()),
            "hudi",
            CatalogStorageFormat.empty(),
            new StructType(),
            Collections.emptyList(),
            settings),
        data);
  }

  private void change(HudiTable found, boolean overwrites) throws IOException {
    MaterializedViews.refuse(found.tableSchema().definition(), "a write");
    rows = SuppliedPartitions.removed(session, found.tableSchema(), rows);
    data = withoutMetaColumns(rows);
    if (job.clustering().isPresent()) {
      request(Collections.singletonMap(ClusterColumns.PROPERTY, job.clustering().get()))
          .checkAgreesWith(found.tableSchema().definition());
    }
    TableDefinition stored = TableDefinition.from(found.tableSchema().definition());
    Map<String, String> options = job.forWrite(stored, data.schema());
    HudiOperation operation = job.operation();
    boolean replacesRows =
        overwrites
            && !WriteOptions.asksForDynamic(options)
            && !Setting.REPLACE_WHERE.among(options).isPresent();
    boolean startsAnew = replacesRows && operation != HudiOperation.INSERT_OVERWRITE_TABLE;
    boolean hasAll = ReplaceRowsCommand.bringsColumnsOf(data.schema(), found.tableSchema());
    JobLayout layout = new JobLayout(job, hasAll ? found.tableSchema().columns() : data.schema());
    boolean byPath = !found.entry().isPresent();
    if (byPath && !replacesRows) {
      layout.difference(stored, JobNames.TABLE_NAME).ifPresent(this::refuseAsAnotherTable);
    }
    Map<String, String> newNames =
        byPath && startsAnew ? layout.otherNames(stored) : Collections.emptyMap();
    options.keySet().removeAll(newNames.keySet());
    if (startsAnew) {
      startAnew(found.tableSchema(), layout, options, byPath);
    } else {
      layout.difference(stored).ifPresent(this::refuseAsAnotherTable);
    }
    sync = HiveSync.of(session, job, stored);
    HudiTable table = underJobsIndex(sync.map(entry -> entry.named(found)).orElse(found));
    DataFrameWrite write =
        new DataFrameWrite(
            session,
            new Target(HudiTables.relation(table)),
            options,
            overwrites ? data : withMadeUpKeys(),
            true,
            startsAnew ? this::withJobsColumns : this::evolved);
    if (job.lastWriteWins(stored)) {
      write.letLastWriteWin();
    }
    ChangeCommand command =
        noting(overwrites ? write.overwrite(Exprs.TRUE) : write.append(), false);
    if (replacesColumns) {
      // No commit may get a later instant than this one and yet have the earlier columns.
      Transactions.lockOf(HudiTable.from(command.statement().target().table()).snapshot())
          .holding(() -> command.run(session));
    } else {
      Plans.collect(session, command);
    }
    if (!newNames.isEmpty()) {
      // Later appends, Hudi's too, insist on the name that the table records.
      new MetaFolder(handle.open()).setProperties(newNames);
    }
  }

  /**
   * Where Hudi would delete the folder and create the job's table, we keep the one that is there.
   */
  private void startAnew(
      TableSchema schema, JobLayout layout, Map<String, String> options, boolean byPath) {
    Definition table = schema.definition();
    layout.checkColumns(
        table.name(),
        TableProperties.PRIMARY_KEY,
        TableProperties.PARTITION_FIELDS,
        TableProperties.ORDERING_FIELDS);
    layout.obstacleToReplacing(schema).ifPresent(this::refuseAsAnotherTable);
    if (job.operation() == HudiOperation.INSERT_OVERWRITE) {
      options.put(Setting.WRITE_OPERATION.key(), HudiOperation.INSERT.toString());
    }
    // A job that names no key counts on every row, so the table's key must not combine any.
    if (byPath
        && table.keyed()
        && job.operation() == HudiOperation.UPSERT
        && !job.get(TableProperties.PRIMARY_KEY).isPresent()) {
      options.replace(Setting.DUPLICATE_POLICY.key(), "none", "fail");
    }
  }

  /**
   * Whether Hudi's overwrite may delete the table. One of ours is promised its history, and rows
   * that come from the table would be gone before they were read.
   */
  boolean mayLoseFolder(Definition table) {
    List<String> sources = new ArrayList<>();
    Plans.forEachNode(
        rows, node -> HudiTable.of(node).ifPresent(source -> sources.add(source.location())));
    return !table.createdHere() && !sources.contains(table.location());
  }

  private void refuseAsAnotherTable(String difference) {
    throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(
        handle.name(),
        difference + ". To start another table, write to another path, or delete the folder first");
  }

  /** A job may have dropped some of the meta columns, and writes pass over only all five. */
  private LogicalPlan withMadeUpKeys() {
    List<String> names = Arrays.asList(rows.schema().fieldNames());
    List<Alias> absent =
        HoodieRecord.HOODIE_META_COLUMNS.stream()
            .filter(name -> !names.contains(name))
            .map(name -> Exprs.alias(Exprs.literal(null, DataTypes.StringType), name))
            .collect(Collectors.toList());
    return names.contains(HoodieRecord.RECORD_KEY_METADATA_FIELD)
        ? Plans.append(rows, absent)
        : data;
  }

  /** A job may take keys for global that the one which loaded the table did not. */
  private HudiTable underJobsIndex(HudiTable table) {
    TableDefinition stored = TableDefinition.from(table.tableSchema().definition());
    Map<String, String> index =
        Collections.singletonMap(
            Settings.INDEX_TYPE, job.get(Settings.INDEX_TYPE).orElse("SIMPLE"));
    boolean widens =
        !stored.settings().globalIndex()
            && stored.settings().with(index).globalIndex()
            && !stored.settings().bucketIndex()
            && !stored.config().contains(Settings.INDEX_TYPE);
    return widens ? table.reopened(table.snapshot().handle().withOptions(index).recent()) : table;
  }

  private HudiTable withJobsColumns(HudiTable table) {
    HudiTable replaced =
        ReplaceRowsCommand.withColumnsOf(session, table, request(Collections.emptyMap()));
    replacesColumns = replaced.snapshot().definition().succeeds(table.snapshot().definition());
    return replaced;
  }

  private HudiTable evolved(HudiTable table) {
    if (job.operation().deletes()) {
      return table;
    }
    JobColumns.check(job, table, data.schema());
    return SparkErrors.whileRunning(() -> MergeEvolution.promote(session, table, data.schema()));
  }

  private ChangeCommand noting(ChangeCommand command, boolean mustCommit) {
    return command.preparedBy(
        transaction -> {
          job.notes().forEach(transaction::note);
          return mustCommit || !job.notes().isEmpty();
        });
  }
}
