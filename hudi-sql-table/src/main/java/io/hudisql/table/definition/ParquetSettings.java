package io.hudisql.table.definition;

import java.io.Serializable;
import java.util.Collections;
import java.util.Set;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** How a {@code ColumnarFileWriter} lays out what it encodes. */
public final class ParquetSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  private final CompressionCodecName codec;
  private final long rowGroupBytes;
  private final int pageBytes;
  private final int pageRows;
  private final boolean dictionary;
  private Set<String> keyColumns = Collections.emptySet();
  private Set<String> plainColumns = Collections.emptySet();

  /**
   * Creates settings.
   *
   * @param codec compresses every page
   * @param rowGroupBytes the compressed size at which a row group ends
   * @param pageBytes the most uncompressed bytes in a page of new rows, and in a dictionary
   * @param pageRows the most rows in a page of new rows
   * @param dictionary whether new column chunks try a dictionary
   */
  public ParquetSettings(
      CompressionCodecName codec,
      long rowGroupBytes,
      int pageBytes,
      int pageRows,
      boolean dictionary) {
    if (rowGroupBytes <= 0 || pageBytes <= 0 || pageRows <= 0) {
      throw new IllegalArgumentException(
          "Parquet's row group size, page size and page row limit must be positive, but are "
              + rowGroupBytes
              + ", "
              + pageBytes
              + " and "
              + pageRows);
    }
    this.codec = codec;
    this.rowGroupBytes = rowGroupBytes;
    this.pageBytes = pageBytes;
    this.pageRows = pageRows;
    this.dictionary = dictionary;
  }

  /**
   * The same, where each of these columns, named by its dotted path, tells rows apart by itself.
   */
  public ParquetSettings withKeyColumns(Set<String> columns) {
    ParquetSettings settings =
        new ParquetSettings(codec, rowGroupBytes, pageBytes, pageRows, dictionary);
    settings.keyColumns = columns;
    settings.plainColumns = plainColumns;
    return settings;
  }

  /** These settings, with no attempt at a dictionary for these leaves. */
  public ParquetSettings withPlainColumns(Set<String> columns) {
    ParquetSettings settings = withKeyColumns(keyColumns);
    settings.plainColumns = columns;
    return settings;
  }

  public boolean triesDictionary(String leaf) {
    return dictionary && !keyColumns.contains(leaf) && !plainColumns.contains(leaf);
  }

  public Set<String> keyColumns() {
    return keyColumns;
  }

  /** The codec, which a file must share to be patched. */
  public CompressionCodecName codec() {
    return codec;
  }

  public long rowGroupBytes() {
    return rowGroupBytes;
  }

  public int pageBytes() {
    return pageBytes;
  }

  public int pageRows() {
    return pageRows;
  }

  public boolean dictionary() {
    return dictionary;
  }
}
