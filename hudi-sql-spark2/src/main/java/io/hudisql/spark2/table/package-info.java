/** A table and its snapshots, by Hudi 0.11. */
@NullMarked
package io.hudisql.spark2.table;

import org.jspecify.annotations.NullMarked;
