/**
 * The only code that calls the Hudi bundle on a user's classpath. That is another Hudi than the one
 * in our jar, so no type of Hudi or Avro may enter or leave this package.
 */
@NullMarked
package io.hudisql.spark.bundle;

import org.jspecify.annotations.NullMarked;
