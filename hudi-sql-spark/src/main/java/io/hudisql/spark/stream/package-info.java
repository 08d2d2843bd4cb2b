/** The sink for Structured Streaming. */
@NullMarked
package io.hudisql.spark.stream;

import org.jspecify.annotations.NullMarked;
