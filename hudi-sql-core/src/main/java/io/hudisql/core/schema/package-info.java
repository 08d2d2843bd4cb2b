/** Hudi's internal schema, by which a column keeps its identity through renames and drops. */
@NullMarked
package io.hudisql.core.schema;

import org.jspecify.annotations.NullMarked;
