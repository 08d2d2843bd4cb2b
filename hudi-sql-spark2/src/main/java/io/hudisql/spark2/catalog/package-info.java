/** Hudi tables in Spark 2.4's catalog. */
@NullMarked
package io.hudisql.spark2.catalog;

import org.jspecify.annotations.NullMarked;
