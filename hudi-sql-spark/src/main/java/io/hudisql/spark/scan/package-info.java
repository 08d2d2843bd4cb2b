/**
 * A Hudi table as Spark's data source API sees it, and the choice of the slices that a query reads.
 */
@NullMarked
package io.hudisql.spark.scan;

import org.jspecify.annotations.NullMarked;
