/** Sends staged changes to the tasks that write their file groups. */
@NullMarked
package io.hudisql.spark.write;

import org.jspecify.annotations.NullMarked;
