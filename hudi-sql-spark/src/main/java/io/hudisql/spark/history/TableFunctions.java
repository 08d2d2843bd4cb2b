package io.hudisql.spark.history;

import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.TableFunction;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.SliceView;
import io.hudisql.spark.scan.TimeTravel;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Hudi's table-valued functions, and Delta's {@code table_changes}. */
public final class TableFunctions {
  private final SparkSession session = SparkSession.active();
  private final String name;
  private final List<Expression> arguments;

  private TableFunctions(String name, List<Expression> arguments) {
    this.name = name;
    this.arguments = arguments;
  }

  private interface Body {
    LogicalPlan plan(TableFunctions call) throws IOException;
  }

  public static void register(SparkSessionExtensions extensions) {
    registerFeed(extensions);
    register(extensions, "hudi_query", TableFunctions::query);
    register(extensions, "hudi_table_changes", TableFunctions::changes);
    register(extensions, "hudi_query_timeline", TableFunctions::timeline);
    register(extensions, "hudi_filesystem_view", TableFunctions::files);
    register(extensions, "hudi_metadata", TableFunctions::metadata);
  }

  private static void register(SparkSessionExtensions extensions, String name, Body body) {
    TableFunction.inject(
        extensions, name, arguments -> body.plan(new TableFunctions(name, arguments)));
  }

  /** A name has one function, so ours hands other tables to that of an extension listed earlier. */
  private static void registerFeed(SparkSessionExtensions extensions) {
    Optional<TableFunction> earlier = TableFunction.injected(extensions, TableChanges.NAME);
    register(
        extensions,
        TableChanges.NAME,
        call ->
            earlier.isPresent() && !call.namesHudiTable()
                ? earlier.get().plan(call.arguments)
                : call.feed());
  }

  private boolean namesHudiTable() {
    try {
      return TableLookup.of(session, text(0), name).handle().exists();
    } catch (Exception leftToTheOther) {
      return false;
    }
  }

  private LogicalPlan feed() throws IOException {
    HudiTable table = table(2, 3, "a starting version or timestamp, [an end]").load();
    VersionRange range = new VersionRange(new Versions(table.snapshot()));
    range.from(arguments.get(1));
    arguments.stream().skip(2).forEach(range::to);
    return new TableChanges(table, range).plan(session);
  }

  private LogicalPlan query() throws IOException {
    HudiTable table = table(2, 2, "'snapshot' or 'read_optimized'").load();
    return HudiTables.relation(
        choice(1, "snapshot", "read_optimized").equals("snapshot")
            ? table
            : table.viewing(SliceView.BASE_FILES));
  }

  private LogicalPlan changes() throws IOException {
    HudiTable table =
        table(3, 4, "'latest_state' or 'cdc', a start or 'earliest', [an end]").load();
    boolean cdc = choice(1, "latest_state", "cdc").equals("cdc");
    Versions versions = new Versions(table.snapshot());
    ChangeFeed feed =
        new ChangeFeed(
            table,
            versions,
            text(2).matches(VersionRange.BEGINNING)
                ? Optional.empty()
                : Optional.of(TimeTravel.instantOf(versions, arguments.get(2))),
            arguments.stream().skip(3).findFirst().map(end -> TimeTravel.instantOf(versions, end)),
            versions::lastBy);
    if (feed.startsAfterItsEnd()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(name, "its start is after its end");
    }
    return cdc
        ? feed.changeData(session)
        : feed.latestState(TableFunctions::metaColumnsFirst, path -> true);
  }

  private static List<String> metaColumnsFirst(TableSchema table) {
    List<String> names = new ArrayList<>(HoodieRecord.HOODIE_META_COLUMNS);
    names.addAll(Arrays.asList(table.shownColumns().fieldNames()));
    return names;
  }

  private LogicalPlan timeline() throws IOException {
    TableHandle table = table(1, 2, "['true' to add archived instants]").handle();
    return TableInternals.timeline(
        session, table.open(), arguments.size() == 2 && choice(1, "true", "false").equals("true"));
  }

  private LogicalPlan files() throws IOException {
    TableHandle table = table(1, 2, "[a pattern of partition paths]").handle();
    return TableInternals.files(session, table.latest(), arguments.size() == 2 ? text(1) : "*");
  }

  private LogicalPlan metadata() throws IOException {
    Snapshot latest = table(1, 1, "nothing else").handle().latest();
    if (!latest.metaClient().getTableConfig().isMetadataTableAvailable()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read the metadata table", latest.definition().name(), "it has none");
    }
    return new MetadataRecords(session, latest).plan(session);
  }

  private TableLookup table(int least, int most, String rest) throws IOException {
    if (arguments.size() < least || arguments.size() > most) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          name, "it takes a table's name or path, then " + rest);
    }
    return TableLookup.of(session, text(0), name);
  }

  private String choice(int index, String one, String other) {
    String given = text(index).toLowerCase(Locale.ROOT);
    if (!given.equals(one) && !given.equals(other)) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          name, "'" + text(index) + "' is neither '" + one + "' nor '" + other + "'");
    }
    return given;
  }

  private String text(int index) {
    return Constants.text(arguments.get(index), name);
  }
}
