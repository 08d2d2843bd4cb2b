/** Runs the case files in src/test/resources/cases. */
@NullMarked
package io.hudisql.spark.conformance;

import org.jspecify.annotations.NullMarked;
