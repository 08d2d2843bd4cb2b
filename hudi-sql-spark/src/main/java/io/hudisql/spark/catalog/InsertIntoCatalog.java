package io.hudisql.spark.catalog;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Saves the options of {@code DataFrameWriter.insertInto}, without which an overwrite with {@code
 * replaceWhere} would replace every row. Spark keeps them only for a table outside the session's
 * catalog, so that one caller is told that a Hudi table is in this one.
 */
public final class InsertIntoCatalog implements TableCatalog {
  private static final String NAME = "hudi_sql_insert_into";

  /** The name that the parser gives its caller. */
  public static List<String> redirect(SparkSession session, List<String> name) {
    if (!isParsingForInsertInto() || !leadsToHudi(session, name)) {
      return name;
    }
    Sessions.conf(session)
        .setConfString("spark.sql.catalog." + NAME, InsertIntoCatalog.class.getName());
    HudiSqlCatalog.loadOurs(session, NAME);
    List<String> redirected = new ArrayList<>(name);
    redirected.add(0, NAME);
    return redirected;
  }

  /** The name that was given to {@code insertInto}, if this is its write. */
  public static Optional<List<String>> nameIn(V2WriteCommand write) {
    return Optional.of(write.table())
        .filter(DataSourceV2Relation.class::isInstance)
        .map(relation -> ((DataSourceV2Relation) relation).table())
        .filter(StandIn.class::isInstance)
        .map(table -> ((StandIn) table).parts);
  }

  /**
   * Fails for an overwrite that came neither from SQL nor through here, as from a {@code
   * DataFrameWriter} that a vendor has rebuilt. Its options might have spared some rows.
   */
  public static void checkLostNoOptions(InsertIntoStatement insert, String table) {
    if (insert.overwrite() && insert.origin().line().isEmpty()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "overwrite by insertInto",
          table,
          "this Spark has dropped the write's options. Use writeTo, or INSERT OVERWRITE");
    }
  }

  /**
   * Spark does nothing before the options are lost by which this caller could be told otherwise.
   */
  private static boolean isParsingForInsertInto() {
    return Arrays.stream(new Throwable().getStackTrace())
        .filter(call -> !call.getClassName().equals(InsertIntoCatalog.class.getName()))
        .filter(call -> !call.getMethodName().equals("parseMultipartIdentifier"))
        .findFirst()
        .filter(call -> call.getClassName().endsWith(".DataFrameWriter"))
        .filter(call -> call.getMethodName().startsWith("insertInto"))
        .isPresent();
  }

  private static boolean leadsToHudi(SparkSession session, List<String> name) {
    if (!session.sessionState().catalog().isTempView(Scala.seq(name))) {
      return TableLookup.saysHudi(session, name);
    }
    LogicalPlan view = TableLookup.resolve(session, name);
    return Scala.stream(view.collectLeaves()).anyMatch(leaf -> HudiTable.of(leaf).isPresent());
  }

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Table loadTable(Identifier name) {
    List<String> parts = new ArrayList<>(Arrays.asList(name.namespace()));
    parts.add(name.name());
    return new StandIn(parts);
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public Table createTable(
      Identifier name, StructType schema, Transform[] partitions, Map<String, String> properties) {
    throw holdsNoTables();
  }

  @Override
  public Table alterTable(Identifier name, TableChange... changes) {
    throw holdsNoTables();
  }

  @Override
  public boolean dropTable(Identifier name) {
    throw holdsNoTables();
  }

  @Override
  public void renameTable(Identifier name, Identifier newName) {
    throw holdsNoTables();
  }

  private static UnsupportedOperationException holdsNoTables() {
    return new UnsupportedOperationException("The catalog " + NAME + " holds no tables");
  }

  /** Only carries a name to our analysis, which looks it up. */
  private static final class StandIn implements Table {
    private final List<String> parts;

    StandIn(List<String> parts) {
      this.parts = parts;
    }

    @Override
    public String name() {
      return String.join(".", parts);
    }

    @Override
    public StructType schema() {
      return new StructType();
    }

    @Override
    public Set<TableCapability> capabilities() {
      return EnumSet.of(TableCapability.ACCEPT_ANY_SCHEMA);
    }
  }
}
