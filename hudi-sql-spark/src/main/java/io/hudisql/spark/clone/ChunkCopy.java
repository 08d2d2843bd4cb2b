package io.hudisql.spark.clone;

import io.hudisql.core.parquet.ColumnMatch;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.KeyEncoder;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.planner.stage.KeyProof;
import io.hudisql.planner.stage.Outcome;
import io.hudisql.planner.stage.Staged;
import io.hudisql.planner.statement.Assignments;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.schema.StoredFields;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.schema.Type;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.StructField;
import scala.Tuple2;

/**
 * Clones another format's Parquet files. The source's own scan says which rows are live and where
 * each is, and gives the keys, the partitions and any column that some file holds in another form
 * than the clone's. All other columns are copied as pages.
 */
final class ChunkCopy {
  private final SparkSession session;
  private final LogicalPlan table;
  private final ConnectorFiles files;
  private final Target clone;
  private final TableSchema schema;
  private final Broadcast<SharedConf> conf;

  ChunkCopy(SparkSession session, LogicalPlan table, ConnectorFiles files, Target clone) {
    this.session = session;
    this.table = table;
    this.files = files;
    this.clone = clone;
    schema = clone.schema().withStoredNames();
    conf = SharedConf.broadcast(session, files.conf);
  }

  /** Not where a row's place or fate depends on more than its partition. */
  static boolean suits(TableSchema clone) {
    Definition table = clone.definition();
    return !table.settings().bucketIndex()
        && table.clusterFields().isEmpty()
        && !table.hasOwnMerger()
        && !clone.deleteMarker().isPresent()
        && !new Partitioning(clone).isGenerated();
  }

  /** The columns that may be copied. A folder overrules a file, and a length must be checked. */
  static List<Type> candidates(TableSchema schema) {
    List<Type> columns =
        new ArrayList<>(
            FileSchemas.whole(TableDefinition.from(schema.definition())).parquet().getFields());
    columns.removeIf(
        column -> {
          int index = FieldPath.indexOf(schema.columns(), column.getName());
          return index < 0
              || hasLength(schema.columns().fields()[index])
              || schema.partitionFields().stream()
                  .anyMatch(field -> field.column() == index && !field.isNested());
        });
    return columns;
  }

  private static boolean hasLength(StructField column) {
    return CharVarcharUtils.getRawType(column.metadata()).isDefined();
  }

  Optional<List<WrittenFile>> run(Requests.Request<WriteContext> begin) throws IOException {
    Set<Set<String>> matches = survey();
    if (matches.stream().allMatch(Set::isEmpty)) {
      return Optional.empty();
    }
    Set<String> unread = new HashSet<>(matches.iterator().next());
    matches.forEach(unread::retainAll);
    Stream.concat(schema.keys().stream(), new Partitioning(schema).inputs().stream())
        .forEach(field -> unread.remove(field.columnName()));
    LogicalPlan scan = scan(unread).orElse(null);
    if (scan == null) {
      return Optional.empty();
    }
    ChangeFormat format =
        new ChangeFormat(
            HudiTable.from(clone.table()).snapshot(),
            clone.schema(),
            new KeyEncoder(clone.schema(), Optional::empty),
            Collections.emptyList(),
            Optional.empty(),
            true,
            false);
    JavaRDD<InternalRow> rows = Execution.LINE.rows(session, scan);
    Broadcast<Map<String, Long>> lengths = Sessions.context(session).broadcast(files.lengths);
    try (Staged<ChunkCopier.Result> staged =
        new Staged<>(
            rows, new ChunkCopier.Job(begin.run(), format, files, lengths, unread, conf))) {
      List<ChunkCopier.Result> tasks = staged.summaries();
      return tasks.stream().allMatch(task -> task.isWhole)
              && KeyProof.areUnique(
                  tasks.stream().map(task -> task.keys).collect(Collectors.toList()),
                  staged::blocks)
          ? Optional.of(
              tasks.stream().flatMap(task -> task.files.stream()).collect(Collectors.toList()))
          : Optional.empty();
    } finally {
      lengths.unpersist(false);
    }
  }

  /** Each set of columns that some file can give as pages. */
  private Set<Set<String>> survey() {
    List<Tuple2<String, Long>> all = new ArrayList<>();
    files.lengths.forEach((path, length) -> all.add(new Tuple2<>(path, length)));
    if (all.isEmpty()) {
      return Collections.emptySet();
    }
    int tasks = Math.min(all.size(), session.sparkContext().defaultParallelism());
    return new HashSet<>(
        Jobs.collect(
            Jobs.map(
                Sessions.context(session).parallelize(all, tasks),
                footerReader(schema, files.names, conf))));
  }

  private static Jobs.PartitionMap<Tuple2<String, Long>, Set<String>> footerReader(
      TableSchema schema, StoredFields names, Broadcast<SharedConf> conf) {
    return (task, own) -> {
      List<Tuple2<String, Long>> paths = new ArrayList<>();
      own.forEachRemaining(paths::add);
      List<Type> wanted = candidates(schema);
      List<Set<String>> matches =
          Requests.map(
              paths,
              file ->
                  new HashSet<>(
                      ConnectorFiles.open(new Path(file._1()), file._2(), conf.value().get(), false)
                          .map(opened -> names.match(opened, wanted))
                          .orElse(ColumnMatch.NONE)
                          .columns()));
      return new HashSet<>(matches).iterator();
    };
  }

  /**
   * Rows in the form of a statement's payload, with their file in the place of the stored key, and
   * NULL in the unread columns. Nothing if the connector cannot say where a row is.
   */
  private Optional<LogicalPlan> scan(Set<String> unread) {
    if (FieldPath.indexOf(table.schema(), files.address.file().get(0)) >= 0
        || FieldPath.indexOf(table.schema(), files.address.position().get(0)) >= 0) {
      return Optional.empty();
    }
    Assignments assignments = new Assignments(clone);
    List<Expression> row = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (StructField column : clone.schema().columns().fields()) {
      Attribute given = Plans.output(table).get(table.schema().fieldIndex(column.name()));
      Expression value =
          assignments.stored(
              CharVarcharUtils.stringLengthCheck(given, Exprs.attribute(column)), row.size());
      row.add(value);
      values.add(
          unread.contains(AvroNames.of(column.name()))
              ? Exprs.literal(null, column.dataType())
              : value);
    }
    Map<Expression, Expression> violations = Constraints.violations(clone, row);
    Expression[] head = new Expression[Outcome.FIRST_VALUE];
    Arrays.fill(head, Exprs.integer(0));
    head[Outcome.OUTCOME] =
        Exprs.firstOf(
            new ArrayList<>(violations.keySet()),
            new ArrayList<>(violations.values()),
            Exprs.integer(0));
    head[Outcome.POSITION] = Parsing.column(files.address.position());
    head[Outcome.STORED_KEY] = Parsing.column(files.address.file());
    values.addAll(0, Arrays.asList(head));
    List<NamedExpression> output = new ArrayList<>();
    values.forEach(value -> output.add(Exprs.alias(value, "column" + output.size())));
    try {
      return Optional.of(Plans.prepare(session, Plans.project(output, table)).analyzed());
    } catch (Exception failure) {
      if (failure instanceof AnalysisException) {
        return Optional.empty();
      }
      throw failure;
    }
  }
}
