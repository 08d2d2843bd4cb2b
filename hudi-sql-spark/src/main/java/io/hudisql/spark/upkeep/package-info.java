/**
 * The statements that keep a table in shape: OPTIMIZE, VACUUM, compaction, indexes and CHECK TABLE.
 */
@NullMarked
package io.hudisql.spark.upkeep;

import org.jspecify.annotations.NullMarked;
