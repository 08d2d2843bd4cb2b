package io.hudisql.core.table;

/** The partitions of the metadata table. Secondary and expression indexes add a name to theirs. */
public final class IndexNames {
  public static final String FILES = "files";
  public static final String RECORD = "record_index";
  public static final String SECONDARY = "secondary_index";
  public static final String EXPRESSION = "expr_index";
  public static final String COLUMN_STATS = "column_stats";
  public static final String PARTITION_STATS = "partition_stats";
  public static final String BLOOM_FILTERS = "bloom_filters";

  private IndexNames() {}
}
