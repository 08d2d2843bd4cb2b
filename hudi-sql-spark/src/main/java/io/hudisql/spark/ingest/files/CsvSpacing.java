package io.hudisql.spark.ingest.files;

/** The spaces that someone has typed beside each separator, which belong to no value. */
enum CsvSpacing {
  NONE,
  AFTER,
  AROUND;

  /**
   * @param cells of a row that was cut at its separators alone
   */
  static CsvSpacing of(String[] cells) {
    // A separator may trail the row.
    int width = cells[cells.length - 1] == null ? cells.length - 1 : cells.length;
    boolean after = width > 1 && !CsvHeader.isBlank(cells);
    boolean before = true;
    for (int i = 1; i < width; i++) {
      after &= cells[i] != null && cells[i].startsWith(" ");
      before &= cells[i - 1] != null && cells[i - 1].endsWith(" ");
    }
    return !after ? NONE : before ? AROUND : AFTER;
  }
}
