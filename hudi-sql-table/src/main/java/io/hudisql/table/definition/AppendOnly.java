package io.hudisql.table.definition;

import io.hudisql.table.error.ErrorClass;

/** Keeps the rows of a table that only takes new ones. */
public final class AppendOnly {
  private AppendOnly() {}

  /** For a statement that is about to change or remove rows. Fails if the table forbids that. */
  public static void allow(Definition table, String statement) {
    if (table.settings().appendOnly()) {
      throw ErrorClass.HUDI_APPEND_ONLY.with(table.name(), statement);
    }
  }
}
