package io.hudisql.table.setting;

/** The sections of the settings page, in their order. */
public enum Topic {
  DEFINITION("What a table is"),
  INSERTS("Inserts and overwrites"),
  ONE_WRITE("One write"),
  READS("Reads"),
  INDEXES("Indexes"),
  FILES("Files"),
  RETENTION("Retention"),
  WRITERS("Several writers");

  private final String title;

  Topic(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
