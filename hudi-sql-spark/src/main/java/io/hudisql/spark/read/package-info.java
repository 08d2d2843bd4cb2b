/** Reads file slices, on executors, as Spark's column batches. */
@NullMarked
package io.hudisql.spark.read;

import org.jspecify.annotations.NullMarked;
