/** Hudi tables in Spark's session catalog. */
@NullMarked
package io.hudisql.spark.catalog;

import org.jspecify.annotations.NullMarked;
