/**
 * Spark's share of a table's Iceberg metadata: its types, and the rows that need files of their
 * own.
 */
@NullMarked
package io.hudisql.spark.iceberg;

import org.jspecify.annotations.NullMarked;
