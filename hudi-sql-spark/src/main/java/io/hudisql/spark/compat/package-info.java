/** Scala interop and calls to Catalyst's constructors, which differ between Spark's versions. */
@NullMarked
package io.hudisql.spark.compat;

import org.jspecify.annotations.NullMarked;
