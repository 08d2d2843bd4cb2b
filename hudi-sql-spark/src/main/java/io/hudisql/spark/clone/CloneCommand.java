package io.hudisql.spark.clone;

import io.hudisql.core.commit.Transaction;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.WrittenFile;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.command.BatchNumbers;
import io.hudisql.spark.command.LeafCommandNode;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.ddl.CreateTableCommand;
import io.hudisql.spark.ddl.WhenExists;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.syntax.CloneClause;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.PendingServices;
import io.hudisql.table.snapshot.Slice;
import io.hudisql.table.write.RowCounts;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StructType;

/**
 * CREATE or REPLACE TABLE with CLONE. The table is defined as any other, and filled in one commit.
 */
public final class CloneCommand extends LeafCommandNode {
  private static final String REPLACING = "REPLACE TABLE CLONE";

  private final CatalogTable wanted;
  private final WhenExists whenExists;
  private final LogicalPlan query;

  /**
   * Fails if the clause needs a Hudi table for its source, and has another.
   *
   * @param query gives all the source's rows
   */
  public CloneCommand(
      CatalogTable wanted, WhenExists whenExists, LogicalPlan query, CloneClause clause) {
    super(wanted.identifier().unquotedString(), new StructType());
    this.wanted = wanted;
    this.whenExists = whenExists;
    this.query = query;
    if (clause == CloneClause.BARE && !HudiTable.of(tableIn(query)).isPresent()) {
      throw ErrorClass.HUDI_NOT_HUDI.with("CLONE without USING hudi");
    }
  }

  /** The view itself, unless that is only a name for some files. */
  private static LogicalPlan tableIn(LogicalPlan query) {
    boolean namesFiles =
        query instanceof View && query.children().head() instanceof LogicalRelation;
    return namesFiles || query instanceof Project || query instanceof SubqueryAlias
        ? tableIn(query.children().head())
        : query;
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    LogicalPlan rows = Plans.prepare(session, query).analyzed();
    LogicalPlan table = tableIn(rows);
    Optional<HudiTable> hudi = HudiTable.of(table);
    CloneSource source =
        hudi.isPresent()
            ? new HudiOriginal(session, hudi.get())
            : new OtherOriginal(session, rows, table);
    TableRequest request = request(session, source);
    BatchNumbers.refuse(session, request.displayName());
    return Scala.list(
        new CreateTableCommand(request, whenExists, target -> fill(session, source, target))
            .run(session));
  }

  /** What the statement says, and the source's definition where it is silent. */
  private TableRequest request(SparkSession session, CloneSource source) throws IOException {
    Map<String, String> given = HudiEntries.settingsOf(wanted);
    List<String> partitions = Scala.list(wanted.partitionColumnNames());
    if (!partitions.isEmpty()) {
      given.put(TableProperties.PARTITION_FIELDS, String.join(",", partitions));
    }
    boolean isByPath = HudiEntries.isPath(wanted.identifier());
    Map<String, String> properties = source.properties(given);
    properties
        .keySet()
        .removeIf(name -> TableProperties.hudiKey(name).filter(superseded(given)).isPresent());
    if (!isByPath) {
      source.notes().forEach(properties::putIfAbsent);
    }
    Scala.map(wanted.storage().properties()).keySet().forEach(properties::remove);
    properties.putAll(Scala.map(wanted.properties()));
    CatalogTable described =
        CatalogTables.withColumns(
            wanted,
            source.columns(),
            given.containsKey(TableProperties.PARTITION_FIELDS)
                ? partitions
                : source.partitionedBy(),
            properties);
    if (!isByPath && wanted.comment().isEmpty()) {
      described = CatalogTables.withComment(described, source.comment().orElse(null));
    }
    return new TableRequest(session, described, null).inheriting(source.innerSettings(given));
  }

  private static Predicate<String> superseded(Map<String, String> given) {
    return key -> given.containsKey(key) || Retention.supersededBy(given).contains(key);
  }

  private static RowCounts fill(SparkSession session, CloneSource source, Target target)
      throws IOException {
    Snapshot before = HudiTable.from(target.table()).snapshot();
    boolean isNew = before.commits().empty();
    RowStatement rows = source.statement(isNew ? Commits.FIRST_CLONE : REPLACING, target);
    RowCounts counts =
        new StatementRun(
                session, isNew ? rows : rows.withRemoved(Exprs.TRUE), new StatementMetrics())
            .preparedBy(
                transaction -> {
                  source.handOver(transaction);
                  return true;
                })
            .shortenedBy(transaction -> copy(source, target, transaction))
            .commit();
    source.complete(target);
    return counts;
  }

  private static Optional<List<WrittenFile>> copy(
      CloneSource source, Target target, Transaction transaction) throws IOException {
    Snapshot now = transaction.snapshot();
    List<Slice> replaced = now.slices(partition -> true);
    transaction.footprint().read(partition -> true);
    // Only a statement that is planned knows how to replace the files of such a table.
    if (!now.definition().createdHere()
        || (!replaced.isEmpty()
            && (now.definition().hasRowIndex()
                || now.definition().settings().appendOnly()
                || !new PendingServices(now.metaClient()).groups().isEmpty()))) {
      return Optional.empty();
    }
    return source.copy(
        target,
        () ->
            transaction.begin(
                replaced.isEmpty()
                    ? WriteOperationType.INSERT
                    : WriteOperationType.INSERT_OVERWRITE,
                Collections.emptyList(),
                replaced));
  }
}
