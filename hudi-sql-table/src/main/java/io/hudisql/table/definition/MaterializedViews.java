package io.hudisql.table.definition;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.Setting;
import java.util.Collection;

/** What every statement must know of a table that is a materialized view. */
public final class MaterializedViews {
  /** Followed by a number, the name of a column that only refreshes have a use for. */
  public static final String BOOKKEEPING = "_hudi_view_";

  private static final String MERGING =
      "hoodie\\..*(merge\\.(mode|strategy|impl)|payload|partial\\.update\\.mode).*";

  private MaterializedViews() {}

  public static boolean isOne(Definition table) {
    return table.settings().text(Declarations.VIEW).isPresent();
  }

  /** Fails for a setting that would decide which of its query's rows a view takes. */
  public static void checkSettings(String view, Collection<String> keys) {
    for (String key : keys) {
      if (key.equals(TableProperties.ORDERING_FIELDS)
          || key.equals(Setting.APPEND_ONLY.key())
          || key.matches(MERGING)
          || DuplicatePolicy.isSetBy(key)) {
        throw ErrorClass.HUDI_INVALID_VIEW.with(
            view,
            "its rows are its query's, so it cannot have the property "
                + Setting.find(key).map(Setting::shownName).orElse(key));
      }
    }
  }

  /** For any statement but REFRESH that would change rows or columns. Fails for a view. */
  public static void refuse(Definition table, String statement) {
    if (isOne(table)) {
      throw ErrorClass.HUDI_VIEW_READ_ONLY.with(table.name(), statement);
    }
  }
}
