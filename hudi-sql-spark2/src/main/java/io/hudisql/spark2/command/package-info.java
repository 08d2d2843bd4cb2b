/** The commands that statements become on Spark 2.4. */
@NullMarked
package io.hudisql.spark2.command;

import org.jspecify.annotations.NullMarked;
