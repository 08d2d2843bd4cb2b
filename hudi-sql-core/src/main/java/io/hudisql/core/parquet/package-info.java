/**
 * Writes Parquet a column at a time, and patches existing files a page at a time.
 *
 * <p>{@link io.hudisql.core.parquet.ColumnarFileWriter} is the entry point. New rows arrive in a
 * {@link io.hudisql.core.parquet.RowBuffer}; changes to a row group of a {@link
 * io.hudisql.core.parquet.SourceFile} arrive in a {@link io.hudisql.core.parquet.RowGroupPatch}.
 *
 * <p>An <em>entry</em> is one pair of repetition and definition levels in a leaf column. It has a
 * <em>value</em> if it is at the leaf's maximum definition level. A <em>row</em> has one entry in a
 * leaf that does not repeat, and one or more in a leaf that does. No class here is thread-safe.
 */
@NullMarked
package io.hudisql.core.parquet;

import org.jspecify.annotations.NullMarked;
