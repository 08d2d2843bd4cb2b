package io.hudisql.spark.upkeep;

import io.hudisql.core.service.LiveWriters;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.command.StatementRun;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.read.FileAudit;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.JobPhases;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.keys.UndeclaredIndexes;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;

/** CHECK TABLE: reports what stands between a table and safe statements on it. It only reads. */
public final class CheckTable {
  private static final String NAME = "CHECK TABLE";
  private static final StructType RESULT =
      StructType.fromDDL("check STRING, status STRING, detail STRING");

  /** Statements work, but the user should know. */
  private static final String WARNING = "warning";

  /** Statements are refused, or do not mean what the user expects. */
  private static final String PROBLEM = "problem";

  private final SparkSession session;
  private final TableLookup table;
  private final List<Row> findings = new ArrayList<>();

  private CheckTable(SparkSession session, TableLookup table) {
    this.session = session;
    this.table = table;
  }

  /** It takes a name, since a table that we cannot read does not get through analysis. */
  public static LogicalPlan of(List<String> name) {
    return new TableAction(
        NAME + " " + String.join(".", name),
        RESULT,
        session -> new CheckTable(session, TableLookup.of(session, name, NAME)).run());
  }

  private List<Row> run() throws IOException {
    int version = table.handle().open().getTableConfig().getTableVersion().versionCode();
    report("version", version < 6 || version == 7 ? PROBLEM : "ok", "table version " + version);
    Optional<String> unreadable =
        refusal(() -> TableFeatures.checkReadable(table.handle().latest().definition()));
    if (unreadable.isPresent()) {
      report("features", PROBLEM, unreadable.get());
      return findings;
    }
    Target target = table.target();
    Snapshot snapshot = HudiTable.from(target.table()).snapshot();
    Optional<String> unwritable = refusal(() -> TableFeatures.checkWritable(snapshot.definition()));
    report("features", PROBLEM, unwritable, "all are supported");
    if (checkFiles(target, snapshot)) {
      checkRows(target, snapshot);
    }
    checkIndex(snapshot);
    if (!unwritable.isPresent()) {
      checkLock(snapshot.definition());
    }
    Optional<String> policy = Retention.policy(snapshot.definition().settings().asMap());
    report(
        "retention",
        policy.isPresent() ? "ok" : WARNING,
        policy.orElse("none is declared, so nothing is cleaned. Set " + Settings.HOURS_RETAINED));
    report(
        "pending_writes",
        WARNING,
        new LiveWriters(snapshot).all().stream().reduce((left, right) -> left + ", " + right),
        "none");
    return findings;
  }

  /** Says whether the rows can be read. */
  private boolean checkFiles(Target target, Snapshot snapshot) {
    JobPhases.enter(session.sparkContext(), "checking files");
    List<Slice> slices = snapshot.slices(partition -> true);
    List<String> damage = FileAudit.damage(session, snapshot, target.schema(), slices);
    damage.forEach(error -> report("files", PROBLEM, error));
    if (!damage.isEmpty()) {
      return false;
    }
    List<Slice> misleading = FileAudit.misleading(session, snapshot, target.schema(), slices);
    report(
        "files",
        PROBLEM,
        misleading.stream()
            .findFirst()
            .map(
                slice ->
                    misleading.size()
                        + " file(s) have pages that parquet-mr misreads under some filters, such as "
                        + slice.base().get().name()
                        + ". OPTIMIZE rewrites them"),
        "all are whole");
    long reshaped = slices.stream().filter(slice -> ReshapedColumns.areIn(snapshot, slice)).count();
    if (reshaped > 0) {
      report(
          "nested_columns",
          WARNING,
          reshaped
              + " file(s) are older than a change of a nested field, so Hudi's vectorized reader refuses them. OPTIMIZE rewrites them");
    }
    return true;
  }

  private void checkRows(Target target, Snapshot snapshot) {
    TableDefinition definition = snapshot.definition();
    boolean keyed = definition.keyed();
    KeyAudit audit = new KeyAudit(session, target, snapshot);
    String none = keyed ? "none" : "the table has no primary key";
    report(
        "duplicate_keys",
        PROBLEM,
        keyed ? audit.repeatedKeys(target.keyScope()) : Optional.empty(),
        none);
    report(
        "null_ordering_values",
        PROBLEM,
        keyed ? audit.nullOrderingValues() : Optional.empty(),
        none);
    report(
        "key_encoding",
        PROBLEM,
        keyed ? audit.foreignSpellings() : Optional.empty(),
        keyed ? "every record key matches its columns" : none);
    if (!definition.hiddenPartitions().isEmpty()) {
      report("hidden_partitions", PROBLEM, audit.strayRows(), "every row is in its own");
    }
  }

  private void checkIndex(Snapshot snapshot) throws IOException {
    Settings settings = snapshot.definition().settings();
    Optional<String> undeclared = refusal(() -> UndeclaredIndexes.check(snapshot));
    if (undeclared.isPresent()
        || settings.text(Settings.INDEX_TYPE).isPresent()
        || !snapshot.definition().keyed()) {
      report("index", PROBLEM, undeclared, settings.indexType());
    } else {
      report(
          "index",
          WARNING,
          "none is declared, so a key is unique within its partition. If other writers use a global index, set "
              + Settings.INDEX_TYPE);
    }
  }

  private void checkLock(TableDefinition definition) throws IOException {
    Optional<String> unsafe = refusal(() -> StatementRun.transactions(session, table.handle()));
    Optional<String> provider = definition.settings().text(Settings.LOCK_PROVIDER);
    if (unsafe.isPresent() || provider.isPresent() || definition.createdHere()) {
      report("lock", PROBLEM, unsafe, provider.orElse("hudi-sql's own"));
    } else {
      report(
          "lock",
          WARNING,
          "no lock provider is declared. If other writers run at the same time, give them all the same "
              + Settings.LOCK_PROVIDER);
    }
  }

  private interface Check {
    void run() throws IOException;
  }

  private static Optional<String> refusal(Check check) throws IOException {
    try {
      check.run();
      return Optional.empty();
    } catch (HudiSqlException refused) {
      return Optional.ofNullable(refused.getMessage());
    }
  }

  private void report(
      String check, String statusIfFound, Optional<String> found, String otherwise) {
    report(check, found.isPresent() ? statusIfFound : "ok", found.orElse(otherwise));
  }

  private void report(String check, String status, String detail) {
    findings.add(RowFactory.create(check, status, detail));
  }
}
