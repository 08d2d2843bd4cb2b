/** A table's columns, keys and partitions in Spark's types. */
@NullMarked
package io.hudisql.planner.schema;

import org.jspecify.annotations.NullMarked;
