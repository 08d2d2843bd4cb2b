/** Hudi tables among the session catalog's entries. */
@NullMarked
package io.hudisql.planner.catalog;

import org.jspecify.annotations.NullMarked;
