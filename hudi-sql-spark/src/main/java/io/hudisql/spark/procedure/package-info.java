/** CALL: the procedures of Hudi 1.2. {@code OwnProcedures} declares those that need no bundle. */
@NullMarked
package io.hudisql.spark.procedure;

import org.jspecify.annotations.NullMarked;
