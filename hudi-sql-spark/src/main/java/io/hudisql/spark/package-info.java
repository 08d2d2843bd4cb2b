/** The extension on Spark 3.5 and later. */
@NullMarked
package io.hudisql.spark;

import org.jspecify.annotations.NullMarked;
