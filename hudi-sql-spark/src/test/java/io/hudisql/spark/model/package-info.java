/** Random statement sequences, judged by a plain in-memory model of what statements mean. */
@NullMarked
package io.hudisql.spark.model;

import org.jspecify.annotations.NullMarked;
