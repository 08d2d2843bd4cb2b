/** Sources that a table reads each row of once, and the positions that it keeps in them. */
@NullMarked
package io.hudisql.spark.ingest;

import org.jspecify.annotations.NullMarked;
