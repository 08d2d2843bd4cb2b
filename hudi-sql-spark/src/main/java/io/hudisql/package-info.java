/** The entry point that {@code spark.sql.extensions} names. */
@NullMarked
package io.hudisql;

import org.jspecify.annotations.NullMarked;
