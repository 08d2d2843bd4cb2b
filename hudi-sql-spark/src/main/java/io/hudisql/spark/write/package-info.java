/** The tasks that write base files and logs from staged changes. */
@NullMarked
package io.hudisql.spark.write;

import org.jspecify.annotations.NullMarked;
