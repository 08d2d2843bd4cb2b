package io.hudisql.spark.ddl;

import io.hudisql.core.commit.Transactions;
import io.hudisql.core.service.FirstFiles;
import io.hudisql.core.service.MetadataTable;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.analysis.TableRequest;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.planner.statement.Inserts;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.IcebergSync;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.iceberg.SparkIceberg;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.HudiBundle;
import io.hudisql.table.commit.ClaimedFolder;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.JobNames;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Lays down a new table in a claimed folder. */
public final class TableBuild {
  private TableBuild() {}

  /**
   * Makes the empty table, unless the folder holds one.
   *
   * @param defaults the settings that it gets where the request is silent
   */
  static Optional<ClaimedFolder> claim(
      TableRequest request, Map<String, String> defaults, TableHandle handle) throws IOException {
    Map<String, String> all = new HashMap<>(defaults);
    // Jobs on that bundle must be able to read the table. We write no version below 6.
    HudiBundle.tableVersion()
        .map(newest -> newest >= 9 ? "9" : newest == 8 ? "8" : "6")
        .ifPresent(version -> all.putIfAbsent(TableProperties.VERSION, version));
    return ClaimedFolder.claim(
        handle,
        () ->
            FirstFiles.of(
                request.newTable(all),
                handle,
                recorded(request, JobNames.DATABASE_NAME, request.name().database().get()),
                recorded(request, JobNames.TABLE_NAME, request.name().table())));
  }

  /** A table that goes by its path may say what it is called. */
  private static String recorded(TableRequest request, String key, String otherwise) {
    return request.isByPath() ? request.settings().getOrDefault(key, otherwise) : otherwise;
  }

  /** Makes a table without a name, unless the folder holds one. A failure leaves nothing. */
  public static boolean create(
      SparkSession session, TableRequest request, TableHandle handle, Consumer<Target> firstCommit)
      throws IOException {
    Optional<ClaimedFolder> claimed = claim(request, Collections.emptyMap(), handle);
    if (claimed.isPresent()) {
      try (ClaimedFolder folder = claimed.get()) {
        Target empty = empty(session, handle);
        firstCommit.accept(empty);
        folder.keep();
        IcebergSync.after(session, HudiTable.from(empty.table()));
      }
    }
    return claimed.isPresent();
  }

  /** The table of a claimed folder, as a statement's target. */
  static Target empty(SparkSession session, TableHandle handle) {
    Transactions transactions = StatementRun.transactions(session, handle);
    if (handle.recent().definition().showsIceberg()) {
      new SparkIceberg(session).checkDefinition(handle.recent().definition());
    }
    new MetadataTable(handle.recent(), transactions.engine()).initialize();
    return new Target(HudiTables.relation(new HudiTable(session, handle.recent(), null)));
  }

  /** The statement that gives a new table the rows of its query. */
  public static RowStatement firstRows(
      SparkSession session, String name, Target target, LogicalPlan query) {
    return Inserts.append(
        name,
        target,
        new InsertedRows(session, target)
            .align(query, Collections.emptyList(), false, Collections.emptyMap()));
  }
}
