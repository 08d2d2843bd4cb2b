/** CLONE: a new table from the files of another, of any format. */
@NullMarked
package io.hudisql.spark.clone;

import org.jspecify.annotations.NullMarked;
