/** Wraps Spark 2.4's parser. */
@NullMarked
package io.hudisql.spark2.syntax;

import org.jspecify.annotations.NullMarked;
