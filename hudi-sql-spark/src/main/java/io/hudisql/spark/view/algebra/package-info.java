/** A view's query as a tree of operators, each of which knows how its input's changes pass on. */
@NullMarked
package io.hudisql.spark.view.algebra;

import org.jspecify.annotations.NullMarked;
