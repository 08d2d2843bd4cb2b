/** Wraps the session's parser, and holds the unresolved nodes of the statements that it adds. */
@NullMarked
package io.hudisql.spark.syntax;

import org.jspecify.annotations.NullMarked;
