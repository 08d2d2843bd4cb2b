/** Reads a table's earlier versions and changes, and brings their rows back. */
@NullMarked
package io.hudisql.spark.history;

import org.jspecify.annotations.NullMarked;
