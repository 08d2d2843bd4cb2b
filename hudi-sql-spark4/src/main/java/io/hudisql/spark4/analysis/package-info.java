/** The rules for what only Spark 4 can say. */
@NullMarked
package io.hudisql.spark4.analysis;

import org.jspecify.annotations.NullMarked;
