/** What tests need to run SQL, through the extension and through stock Hudi. */
@NullMarked
package io.hudisql.spark.testing;

import org.jspecify.annotations.NullMarked;
