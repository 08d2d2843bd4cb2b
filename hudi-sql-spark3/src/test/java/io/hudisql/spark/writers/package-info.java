/** Writers that race, fail and die. */
@NullMarked
package io.hudisql.spark.writers;

import org.jspecify.annotations.NullMarked;
