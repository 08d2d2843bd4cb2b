/** A table in a plan, and the choice of the slices that a scan reads. */
@NullMarked
package io.hudisql.planner.scan;

import org.jspecify.annotations.NullMarked;
