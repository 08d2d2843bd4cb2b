package io.hudisql.table.setting;

/** Where a setting can be given. */
public enum Scope {
  NEW_TABLE("a property of a new table"),
  TABLE("a table's property"),
  SESSION("a setting of the session"),
  WRITE("an option of a write"),
  READ("an option of a read");

  private final String words;

  Scope(String words) {
    this.words = words;
  }

  String words() {
    return words;
  }

  boolean isOfTable() {
    return this == NEW_TABLE || this == TABLE;
  }
}
