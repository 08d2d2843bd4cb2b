/**
 * What the product takes from a session of Spark 3 or later: executors, job labels, and Hudi's
 * bundle.
 */
@NullMarked
package io.hudisql.spark.session;

import org.jspecify.annotations.NullMarked;
