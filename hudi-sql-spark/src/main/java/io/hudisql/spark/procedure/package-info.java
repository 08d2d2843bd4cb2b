/** CALL: Hudi's procedures, with their arguments checked and their changes made safely. */
@NullMarked
package io.hudisql.spark.procedure;

import org.jspecify.annotations.NullMarked;
