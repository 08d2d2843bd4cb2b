/** Tests of what defines a table and lists it in a catalog. */
@NullMarked
package io.hudisql.spark.tables;

import org.jspecify.annotations.NullMarked;
