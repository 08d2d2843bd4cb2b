/** Columns as Hudi 1.x stores them. */
@NullMarked
package io.hudisql.spark.schema;

import org.jspecify.annotations.NullMarked;
