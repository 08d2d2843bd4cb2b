package io.hudisql.spark.ddl;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.CatalogTables;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.compat.ParsedTable;
import io.hudisql.table.definition.TableProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What dbt is building, as the comment before its statement says. */
public enum DbtNode {
  SNAPSHOT,
  SEED,
  OTHER;

  static final String MARK = "hudi-sql.dbt";

  private static final Pattern NODE = Pattern.compile("\"node_id\"\\s*:\\s*\"(snapshot|seed)\\.");
  private static final String VERSION_COLUMN = "dbt_scd_id";

  /**
   * Notes it in a property as a CREATE leaves the parser, since Spark 4.1 then forgets the text.
   */
  public static LogicalPlan mark(SparkSession session, LogicalPlan parsed) {
    DbtNode node = inComment(parsed);
    return Optional.of(parsed)
        .filter(unused -> node != OTHER)
        .flatMap(ParsedTable::of)
        .filter(
            table ->
                table.provider().filter(HudiEntries::isHudi).isPresent()
                    && table.isInSessionCatalog(session))
        .map(
            table -> {
              Map<String, String> properties = table.properties();
              properties.put(MARK, node.name());
              return table.withProperties(properties);
            })
        .orElse(parsed);
  }

  public static DbtNode of(CatalogTable wanted) {
    return Stream.of(values())
        .filter(node -> wanted.properties().get(MARK).contains(node.name()))
        .findAny()
        .orElse(OTHER);
  }

  private static DbtNode inComment(LogicalPlan statement) {
    String sql = Scala.optional(statement.origin().sqlText()).orElse("").trim();
    int end = sql.startsWith("/*") ? sql.indexOf("*/") : -1;
    Matcher node = NODE.matcher(sql.substring(0, Math.max(0, end)));
    return node.find() ? valueOf(node.group(1).toUpperCase(Locale.ROOT)) : OTHER;
  }

  /**
   * A snapshot holds many versions of the key that dbt declares, so their id joins that key. Where
   * the key is an expression, or the id has another name, the table goes without.
   */
  public CatalogTable keyed(CatalogTable table, StructType columns) {
    return this == SNAPSHOT
        ? CatalogTables.withProperties(
            table,
            keyed(Scala.map(table.properties()), columns),
            keyed(Scala.map(table.storage().properties()), columns))
        : table;
  }

  private static Map<String, String> keyed(Map<String, String> properties, StructType columns) {
    for (String name : new ArrayList<>(properties.keySet())) {
      if (TableProperties.hudiKey(name).filter(TableProperties.PRIMARY_KEY::equals).isPresent()) {
        properties.computeIfPresent(name, (unused, declared) -> withVersion(declared, columns));
      }
    }
    return properties;
  }

  private static @Nullable String withVersion(String declared, StructType columns) {
    List<String> key = new ArrayList<>(TableProperties.columnList(declared));
    key.removeIf(VERSION_COLUMN::equalsIgnoreCase);
    key.add(VERSION_COLUMN);
    return key.stream().allMatch(name -> FieldPath.find(columns, name).isPresent())
        ? String.join(",", key)
        : null;
  }
}
