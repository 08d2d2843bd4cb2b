package io.hudisql.spark.command;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.DdlPlans;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Outbox;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.Rejects;
import io.hudisql.spark.ingest.Source;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.schema.DeclaredColumns;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** The table that takes the records which a load sets aside. */
final class RejectsTable {
  private final SparkSession session;
  private final TableIdentifier name;

  /** Null until the catalog or the storage has been asked. */
  private @Nullable Boolean exists;

  RejectsTable(SparkSession session, TableIdentifier name) {
    this.session = session;
    this.name = name;
  }

  /** The one that the statement's sources name. */
  static Optional<RejectsTable> of(
      SparkSession session, RowStatement statement, List<Source> sources) throws IOException {
    Set<TableIdentifier> names = new HashSet<>();
    for (Source source : sources) {
      if (source.rejectsTable().isPresent()) {
        names.add(TableLookup.fullName(session, source.rejectsTable().get(), Rejects.OPTION));
      }
    }
    if (names.size() > 1) {
      throw invalid("the sources of one statement must name the same table");
    }
    if (!names.isEmpty() && statement.has(When.NOT_MATCHED_BY_SOURCE)) {
      throw invalid("WHEN NOT MATCHED BY SOURCE would take a rejected record for one that is gone");
    }
    return names.stream().findAny().map(found -> new RejectsTable(session, found));
  }

  TableIdentifier name() {
    return name;
  }

  /** Fails unless it is absent, or can take every record that a load of this table rejects. */
  void check(HudiTable loaded) throws IOException {
    if (!exists()) {
      return;
    }
    Target target = lookUp().target();
    Definition table = target.schema().definition();
    if (target.table().location().equals(loaded.location())) {
      throw invalid(table.name() + " is the table that is loaded");
    }
    for (StructField column : Outbox.COLUMNS.fields()) {
      int index = FieldPath.indexOf(target.schema().columns(), column.name());
      if (index < 0
          || !target.columns().get(index).nullable()
          || !DeclaredColumns.asWritten(target.schema().columns())
              .fields()[index]
              .dataType()
              .equals(column.dataType())) {
        throw invalid(
            table.name()
                + " needs the columns "
                + Outbox.COLUMNS.toDDL()
                + ", each of which may be NULL");
      }
    }
    if (table.keyed()) {
      throw invalid(table.name() + " has a primary key, by which one record could replace another");
    }
  }

  void createIfAbsent() throws IOException {
    if (!exists()) {
      CatalogTable description =
          CatalogTables.describe(
              name,
              "hudi",
              CatalogStorageFormat.empty(),
              Outbox.COLUMNS,
              Collections.emptyList(),
              Collections.emptyMap());
      Plans.collect(session, DdlPlans.create(description, true));
      exists = true;
    }
  }

  /** Does nothing if someone else has delivered the records, or does so meanwhile. */
  void receive(Outbox outbox) throws IOException {
    try {
      createIfAbsent();
      Target target = lookUp().target();
      LogicalPlan rows =
          new InsertedRows(session, target)
              .align(
                  ReadNew.relation(outbox),
                  Arrays.asList(Outbox.COLUMNS.fieldNames()),
                  false,
                  Collections.emptyMap());
      new StatementRun(session, Inserts.append("INSERT", target, rows), new StatementMetrics())
          .commit();
      outbox.clear();
    } catch (Exception failure) {
      if (outbox.isFull()) {
        // As a cause, the failure would be taken for that of the loaded table.
        IOException waiting =
            new IOException(
                "rejected records have yet to reach "
                    + InputFile.withoutPassword(HudiEntries.displayName(name))
                    + ", and the next load moves them there: "
                    + failure);
        waiting.addSuppressed(failure);
        throw waiting;
      }
    }
  }

  private boolean exists() throws IOException {
    if (exists == null) {
      exists =
          HudiEntries.isPath(name)
              ? lookUp().handle().exists()
              : session.sessionState().catalog().tableExists(name);
    }
    return exists;
  }

  private TableLookup lookUp() throws IOException {
    return TableLookup.of(
        session, Arrays.asList(name.database().get(), name.table()), Rejects.OPTION);
  }

  private static HudiSqlException invalid(String problem) {
    return ErrorClass.HUDI_INVALID_ARGUMENT.with(Rejects.OPTION, problem);
  }
}
