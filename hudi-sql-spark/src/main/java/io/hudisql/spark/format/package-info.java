/** The data source that answers to the name {@code hudi}. */
@NullMarked
package io.hudisql.spark.format;

import org.jspecify.annotations.NullMarked;
