/** The constructors and the base classes of Catalyst on Spark 3 and later. */
@NullMarked
package io.hudisql.spark.compat;

import org.jspecify.annotations.NullMarked;
