package io.hudisql.spark.catalog;

import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Finds the table that a function's or a procedure's argument names. */
public final class TableLookup {
  private final SparkSession session;
  private final TableHandle handle;
  private final @Nullable CatalogTable entry;

  private TableLookup(SparkSession session, TableHandle handle, @Nullable CatalogTable entry) {
    this.session = session;
    this.handle = handle;
    this.entry = entry;
  }

  /** As in Hudi, text with a slash is a path. */
  public static TableLookup of(SparkSession session, String nameOrPath, String user)
      throws IOException {
    return of(session, parts(session, nameOrPath, user), user);
  }

  /** What that text means in any session, whether the table exists or not. */
  public static TableIdentifier fullName(SparkSession session, String nameOrPath, String user)
      throws IOException {
    List<String> name = parts(session, nameOrPath, user);
    Optional<String> path = pathIn(name);
    return path.isPresent()
        ? CatalogTables.name("hudi", atPath(session, path.get()).handle.location())
        : session
            .sessionState()
            .catalog()
            .qualifyIdentifier(
                inSessionCatalog(session, name)
                    .orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with(user)));
  }

  private static List<String> parts(SparkSession session, String nameOrPath, String user) {
    if (nameOrPath.contains("/") && !nameOrPath.endsWith("`")) {
      return Arrays.asList("hudi", nameOrPath);
    }
    try {
      return Scala.list(session.sessionState().sqlParser().parseMultipartIdentifier(nameOrPath));
    } catch (ParseException e) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          user, "'" + nameOrPath + "' is not a table's name");
    }
  }

  /**
   * Finds a table by the parts of its name.
   *
   * @param user the statement, for messages
   */
  public static TableLookup of(SparkSession session, List<String> name, String user)
      throws IOException {
    Optional<String> path = pathIn(name);
    if (path.isPresent()) {
      return atPath(session, path.get());
    }
    CatalogTable entry =
        inSessionCatalog(session, name)
            .map(table -> HudiEntries.entry(session, table))
            .filter(HudiEntries::isHudi)
            .orElseThrow(() -> ErrorClass.HUDI_NOT_HUDI.with(user));
    return new TableLookup(session, HudiTables.handle(session, entry), entry);
  }

  public static TableLookup atPath(SparkSession session, String path) throws IOException {
    if (path.isEmpty()) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with("an empty path");
    }
    return new TableLookup(session, HudiTables.handleAt(session, path), null);
  }

  /** Whether the name leads to a Hudi table. It never fails. */
  public static boolean finds(SparkSession session, List<String> name) {
    try {
      TableLookup found = of(session, name, "");
      return found.entry != null || found.handle.exists();
    } catch (Exception leftToAnalysis) {
      return false;
    }
  }

  /** Whether the name is {@code hudi.`path`}, whatever is there. */
  public static boolean isPath(List<String> name) {
    return pathIn(name).isPresent();
  }

  /** Whether the name or its entry says Hudi. Unlike {@link #finds}, it sends storage nothing. */
  static boolean saysHudi(SparkSession session, List<String> name) {
    return pathIn(name).isPresent() || finds(session, name);
  }

  /** What the name means in a query: a table of any format, or a view. */
  public static LogicalPlan resolve(SparkSession session, List<String> name) {
    return Plans.prepare(session, Parsing.relation(name)).analyzed();
  }

  private static Optional<String> pathIn(List<String> name) {
    return name.size() == 2 && HudiEntries.isPath(CatalogTables.name(name.get(0), name.get(1)))
        ? Optional.of(name.get(1))
        : Optional.empty();
  }

  /** Nothing for a name in another catalog. */
  public static Optional<TableIdentifier> inSessionCatalog(
      SparkSession session, List<String> name) {
    int size = name.size();
    String catalog = size == 3 ? name.get(0) : Catalogs.current(session).name();
    return size > 3 || !catalog.equalsIgnoreCase(Catalogs.SESSION)
        ? Optional.empty()
        : Optional.of(CatalogTables.name(size > 1 ? name.get(size - 2) : null, name.get(size - 1)));
  }

  public TableHandle handle() {
    return handle;
  }

  /** The table at its latest commit. */
  public HudiTable load() {
    return ReplacedEntries.follow(session, new HudiTable(session, handle.latest(), entry));
  }

  public Target target() {
    return new Target(HudiTables.relation(load()));
  }
}
