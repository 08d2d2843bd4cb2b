package io.hudisql.table.definition;

import java.util.Map;
import java.util.TreeMap;

/**
 * A table's declared columns, constraints and clustering. They change with its schema, so each
 * commit of ours states them; the stored settings hold a copy for when other writers' commits are
 * all that is left.
 */
public final class Declarations {
  /** Followed by a constraint's name, the setting that holds its condition as SQL. */
  public static final String CONSTRAINT = "hudi-sql.constraint.";

  /** The setting that holds the columns of CLUSTER BY. */
  public static final String CLUSTERING = "hudi-sql.clustering";

  /** The setting that makes a table a materialized view, and holds its query. */
  public static final String VIEW = "hudi-sql.view";

  private Declarations() {}

  /** Those among settings, or among a commit's extra metadata. */
  public static Map<String, String> among(Map<String, String> entries) {
    Map<String, String> declarations = new TreeMap<>(entries);
    declarations.keySet().removeIf(key -> !isOne(key));
    return declarations;
  }

  /** Makes {@code declarations} the only ones in {@code settings}. */
  public static void replace(Map<String, String> settings, Map<String, String> declarations) {
    settings.keySet().removeIf(Declarations::isOne);
    settings.putAll(declarations);
  }

  private static boolean isOne(String key) {
    return key.equals(StoredSettings.COLUMNS)
        || key.equals(CLUSTERING)
        || key.equals(VIEW)
        || key.equals(Succession.REPLACED_BY)
        || key.startsWith(CONSTRAINT);
  }
}
