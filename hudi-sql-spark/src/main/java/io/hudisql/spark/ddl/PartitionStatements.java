package io.hudisql.spark.ddl;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.write.BaseFileWriter;
import io.hudisql.core.write.MetaColumns;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.CatalogSync;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.TablePartitions;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchPartitionsException;
import org.apache.spark.sql.catalyst.analysis.PartitionsAlreadyExistException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** TRUNCATE, and ADD, DROP and SHOW PARTITIONS. */
public final class PartitionStatements {
  private final SparkSession session;
  private final HudiTable table;
  private final Target target;

  public PartitionStatements(SparkSession session, HudiTable table) {
    this.session = session;
    this.table = table;
    this.target = new Target(HudiTables.relation(table));
  }

  public List<Row> show(Map<String, String> clause) {
    Snapshot snapshot = table.handle(session).latest();
    TablePartitions partitions = new TablePartitions(snapshot);
    List<String> columns = new ArrayList<>(snapshot.definition().partitionFields());
    columns.replaceAll(
        name -> FieldPath.find(target.schema().columns(), name).map(FieldPath::name).orElse(name));
    return new PartitionClause(session, target, clause)
        .matches(snapshot).stream()
            .map(
                path -> {
                  List<String> values = partitions.values(path);
                  return values.size() != columns.size()
                      ? path
                      : IntStream.range(0, columns.size())
                          .mapToObj(
                              i ->
                                  ExternalCatalogUtils.getPartitionPathString(
                                      columns.get(i), values.get(i)))
                          .collect(Collectors.joining("/"));
                })
            .sorted()
            .map(RowFactory::create)
            .collect(Collectors.toList());
  }

  public void truncate() throws IOException {
    remove("TRUNCATE", Exprs.TRUE);
  }

  public void truncate(Map<String, String> clause) throws IOException {
    // As in Spark's own tables, only a partition that is named in full has to exist.
    remove(
        "TRUNCATE",
        Collections.singletonList(clause),
        clause.size() < table.tableSchema().definition().partitionFields().size());
  }

  public void drop(List<Map<String, String>> clauses, boolean ifExists) throws IOException {
    remove(TablePartitions.DROP, clauses, ifExists);
  }

  private void remove(String statement, List<Map<String, String>> clauses, boolean ifExists)
      throws IOException {
    Snapshot snapshot = table.handle(session).latest();
    List<Expression> conditions = new ArrayList<>();
    for (Map<String, String> clause : clauses) {
      PartitionClause spec = new PartitionClause(session, target, clause);
      if (!ifExists && spec.matches(snapshot).isEmpty()) {
        throw SparkErrors.unchecked(
            new NoSuchPartitionsException(database(), name(), Scala.seqOf(spec.written())));
      }
      conditions.add(spec.condition(snapshot));
    }
    remove(statement, Exprs.or(conditions));
  }

  private void remove(String statement, Expression condition) throws IOException {
    new StatementRun(
            session,
            new RowStatement(statement, target)
                .withRemoved(condition)
                .with(RowStatement.Trait.COUNTS_REMOVED, true),
            new StatementMetrics())
        .commit();
  }

  /** Hudi knows a partition by its files, so each new one gets a file with no rows. */
  public void add(List<Map<String, String>> clauses, boolean ifNotExists) throws IOException {
    TableHandle handle = table.handle(session);
    StatementRun.transactions(session, handle)
        .runLocked(
            "ADD PARTITION",
            transaction -> {
              Set<String> paths = new TreeSet<>();
              for (Map<String, String> clause : clauses) {
                PartitionClause spec = new PartitionClause(session, target, clause);
                String path = spec.path();
                if (new TablePartitions(transaction.snapshot())
                    .among(Collections.singleton(path))
                    .isEmpty()) {
                  paths.add(path);
                } else if (!ifNotExists) {
                  throw SparkErrors.unchecked(
                      new PartitionsAlreadyExistException(database(), name(), spec.written()));
                }
              }
              if (!paths.isEmpty()) {
                transaction.commit(writeEmptyFiles(transaction, paths, handle));
              }
              return paths;
            });
    CatalogSync.afterCommit(session, table);
  }

  private static List<WrittenFile> writeEmptyFiles(
      Transaction transaction, Set<String> paths, TableHandle handle) throws IOException {
    boolean bucketed = transaction.snapshot().definition().settings().bucketIndex();
    List<Destination> destinations =
        paths.stream()
            .map(path -> Destination.placeholder(path, bucketed))
            .collect(Collectors.toList());
    WriteContext context =
        transaction.begin(WriteOperationType.INSERT, destinations, Collections.emptyList());
    try (TaskFiles files = new TaskFiles(context, handle.conf(), "0-0-0")) {
      for (Destination destination : destinations) {
        try (BaseFileWriter file =
            new BaseFileWriter(files, new MetaColumns(context, 0), destination, null)) {
          file.finish();
        }
      }
      return files.finish();
    }
  }

  private String database() {
    return table.entry().map(CatalogTable::database).orElse("hudi");
  }

  private String name() {
    return table.entry().map(entry -> entry.identifier().table()).orElse(table.location());
  }
}
