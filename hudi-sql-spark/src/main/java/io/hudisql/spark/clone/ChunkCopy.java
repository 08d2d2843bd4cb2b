package io.hudisql.spark.clone;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Exprs;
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
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.parquet.schema.Type;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/**
 * Clones another format's Parquet files. Only the keys, the partitions and any column that some
 * file holds in another form than the clone's are read as values. All other columns are copied as
 * pages.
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

  /** As the clone's files have them. */
  static List<Type> columnsOf(TableSchema schema, Predicate<String> wanted) {
    return FileSchemas.whole(TableDefinition.from(schema.definition()))
        .parquet()
        .getFields()
        .stream()
        .filter(column -> wanted.test(column.getName()))
        .collect(Collectors.toList());
  }

  /** The columns that may be copied. A folder overrules a file, and a length must be checked. */
  private Set<String> candidates() {
    Set<String> columns = new HashSet<>();
    Arrays.stream(schema.columns().fields())
        .filter(column -> !hasLength(column))
        .forEach(column -> columns.add(column.name()));
    schema.partitionFields().stream()
        .filter(field -> !field.isNested())
        .forEach(field -> columns.remove(field.columnName()));
    return columns;
  }

  private static boolean hasLength(StructField column) {
    return CharVarcharUtils.getRawType(column.metadata()).isDefined();
  }

  Optional<List<WrittenFile>> run(Requests.Request<WriteContext> begin) throws IOException {
    Survey survey = Survey.of(session, files, schema, conf);
    Set<String> unread = candidates();
    if (!survey.findsAny(unread)) {
      return Optional.empty();
    }
    unread.removeIf(column -> !survey.findsInAll(column));
    Stream.concat(schema.keys().stream(), new Partitioning(schema).inputs().stream())
        .forEach(field -> unread.remove(field.columnName()));
    Optional<DecodedRows.Recipe> recipe = recipe(survey, unread);
    if (recipe.isPresent()) {
      JavaRDD<List<Survey.RowGroup>> shares =
          Shares.of(session, survey.rowGroups().get(), group -> group.bytes);
      return copy(shares, recipe.get(), unread, begin);
    }
    LogicalPlan scan = scan(unread).orElse(null);
    if (scan == null) {
      return Optional.empty();
    }
    Map<String, ListedFile> byPath = new HashMap<>();
    files.all.forEach(file -> byPath.put(file.path, file));
    Broadcast<Map<String, ListedFile>> listed = Sessions.context(session).broadcast(byPath);
    try {
      return copy(
          Execution.LINE.rows(session, scan),
          ScannedRows.reader(files.address, listed),
          unread,
          begin);
    } finally {
      listed.unpersist(false);
    }
  }

  private <T> Optional<List<WrittenFile>> copy(
      JavaRDD<T> work,
      SourceRows.Reader<T> reader,
      Set<String> unread,
      Requests.Request<WriteContext> begin)
      throws IOException {
    KeyEncoder keys = new KeyEncoder(clone.schema(), Optional::empty);
    Set<String> candidates = candidates();
    // A text key's pages serve for the record key too, unless deletes would have them encoded anew.
    if (files.areWhole && schema.definition().hasMetaFields() && keys.isItsValue()) {
      for (FieldPath key : schema.keys()) {
        if (key.type() instanceof StringType
            && !key.isNested()
            && candidates.contains(key.columnName())) {
          files.names.alias(HoodieRecord.RECORD_KEY_METADATA_FIELD, key.columnName());
          candidates.add(HoodieRecord.RECORD_KEY_METADATA_FIELD);
        }
      }
    }
    ChangeFormat format =
        new ChangeFormat(
            HudiTable.from(clone.table()).snapshot(),
            clone.schema(),
            keys,
            Collections.emptyList(),
            Optional.empty(),
            true,
            false);
    ChunkCopier.Job<T> job =
        new ChunkCopier.Job<>(begin.run(), format, files, reader, candidates, unread, conf);
    try (Staged<ChunkCopier.Result> staged = new Staged<>(work, job)) {
      List<ChunkCopier.Result> tasks = staged.summaries();
      return tasks.stream().allMatch(task -> task.isWhole)
              && KeyProof.areUnique(
                  tasks.stream().map(task -> task.keys).collect(Collectors.toList()),
                  staged::blocks)
          ? Optional.of(
              tasks.stream().flatMap(task -> task.files.stream()).collect(Collectors.toList()))
          : Optional.empty();
    }
  }

  /** Nothing if only the connector knows which rows are live, or how to read a needed column. */
  private Optional<DecodedRows.Recipe> recipe(Survey survey, Set<String> unread) {
    Attribute position = Exprs.attribute("position", DataTypes.LongType, false);
    List<Expression> payload = payload(unread, position, Exprs.literal(null, DataTypes.StringType));
    payload.replaceAll(Exprs::evaluable);
    List<Attribute> needed = Exprs.references(Exprs.tuple(payload));
    List<Attribute> stored = new ArrayList<>(Plans.output(table));
    stored.removeIf(column -> !Exprs.isAmong(column, needed) || files.isOfFolders(column.name()));
    Set<String> decodable =
        columnsOf(schema, survey::findsInAll).stream()
            .filter(Type::isPrimitive)
            .map(Type::getName)
            .collect(Collectors.toSet());
    if (!files.areWhole
        || !survey.rowGroups().isPresent()
        || !stored.stream().allMatch(column -> decodable.contains(AvroNames.of(column.name())))) {
      return Optional.empty();
    }
    List<Attribute> ofFolders =
        Arrays.stream(files.folderColumns.fieldNames())
            .map(name -> Plans.output(table).get(FieldPath.indexOf(table.schema(), name)))
            .collect(Collectors.toList());
    return Optional.of(new DecodedRows.Recipe(payload, stored, position, ofFolders, files.names));
  }

  /** Nothing if the connector cannot say where a row is. */
  private Optional<LogicalPlan> scan(Set<String> unread) {
    if (FieldPath.indexOf(table.schema(), files.address.file().get(0)) >= 0
        || FieldPath.indexOf(table.schema(), files.address.position().get(0)) >= 0) {
      return Optional.empty();
    }
    List<NamedExpression> output = new ArrayList<>();
    payload(unread, Parsing.column(files.address.position()), Parsing.column(files.address.file()))
        .forEach(value -> output.add(Exprs.alias(value, "column" + output.size())));
    try {
      return Optional.of(Plans.prepare(session, Plans.project(output, table)).analyzed());
    } catch (Exception failure) {
      if (failure instanceof AnalysisException) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  /** The values of {@link SourceRows}, from the table's columns. */
  private List<Expression> payload(Set<String> unread, Expression position, Expression file) {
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
    head[Outcome.POSITION] = position;
    head[Outcome.STORED_KEY] = file;
    values.addAll(0, Arrays.asList(head));
    return values;
  }
}
