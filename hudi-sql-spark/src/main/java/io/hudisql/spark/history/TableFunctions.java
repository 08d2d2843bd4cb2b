package io.hudisql.spark.history;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.history.Versions;
import io.hudisql.core.snapshot.Slice;
import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.Constants;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.TableFunction;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.ScanScope;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.DataSourceReadOptions;
import org.apache.hudi.metadata.HoodieTableMetadata;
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
    if (choice(1, "snapshot", "read_optimized").equals("snapshot")) {
      return HudiTables.relation(table);
    }
    List<Slice> baseFiles =
        table.snapshot().slices(partition -> true).stream()
            .filter(slice -> slice.base().isPresent())
            .map(slice -> slice.withLogs(Collections.emptyList()))
            .collect(Collectors.toList());
    return HudiTables.relation(table.pinned(table.snapshot(), ScanScope.of(baseFiles, slice -> 0)));
  }

  private LogicalPlan changes() throws IOException {
    HudiTable table =
        table(3, 4, "'latest_state' or 'cdc', a start or 'earliest', [an end]").load();
    boolean cdc = choice(1, "latest_state", "cdc").equals("cdc");
    ChangeFeed feed =
        new ChangeFeed(
            table,
            text(2).matches("(?i)earliest|0+") ? Optional.empty() : Optional.of(arguments.get(2)),
            arguments.stream().skip(3).findFirst());
    return cdc
        ? feed.changeData(options -> hudisRelation(table.location(), options))
        : feed.latestState();
  }

  private LogicalPlan timeline() throws IOException {
    TableHandle table = table(1, 2, "['true' to add archived instants]").handle();
    Map<String, String> options = new HashMap<>();
    options.put(DataSourceReadOptions.CREATE_TIMELINE_RELATION().key(), "true");
    options.put(
        DataSourceReadOptions.TIMELINE_RELATION_ARG_ARCHIVED_TIMELINE().key(),
        arguments.size() == 1 ? "false" : choice(1, "true", "false"));
    return hudisRelation(table.location(), options);
  }

  private LogicalPlan files() throws IOException {
    TableHandle table = table(1, 2, "[a pattern of partition paths]").handle();
    Map<String, String> options = new HashMap<>();
    options.put(DataSourceReadOptions.CREATE_FILESYSTEM_RELATION().key(), "true");
    if (arguments.size() == 2) {
      options.put(DataSourceReadOptions.FILESYSTEM_RELATION_ARG_SUBPATH().key(), text(1));
    }
    return hudisRelation(table.location(), options);
  }

  private LogicalPlan metadata() throws IOException {
    TableHandle table = table(1, 1, "nothing else").handle();
    if (!table.open().getTableConfig().isMetadataTableAvailable()) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "read the metadata table", table.name(), "it has none");
    }
    return hudisRelation(
        HoodieTableMetadata.getMetadataTableBasePath(table.location()), Collections.emptyMap());
  }

  private LogicalPlan hudisRelation(String path, Map<String, String> options) {
    return Plans.of(session.read().format("hudi").options(options).load(path));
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
