package io.hudisql.table.definition;

import io.hudisql.table.error.ErrorClass;

/** What every statement must know of a table that is a materialized view. */
public final class MaterializedViews {
  /** Followed by a number, the name of a column that only refreshes have a use for. */
  public static final String BOOKKEEPING = "_hudi_view_";

  private MaterializedViews() {}

  public static boolean isOne(Definition table) {
    return table.settings().text(Declarations.VIEW).isPresent();
  }

  /** For any statement but REFRESH that would change rows or columns. Fails for a view. */
  public static void refuse(Definition table, String statement) {
    if (isOne(table)) {
      throw ErrorClass.HUDI_VIEW_READ_ONLY.with(table.name(), statement);
    }
  }
}
