/** What the product takes from a Spark session: settings, storage configuration and executors. */
@NullMarked
package io.hudisql.spark.session;

import org.jspecify.annotations.NullMarked;
