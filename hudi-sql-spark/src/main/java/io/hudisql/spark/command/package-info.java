/** The commands that statements become. */
@NullMarked
package io.hudisql.spark.command;

import org.jspecify.annotations.NullMarked;
