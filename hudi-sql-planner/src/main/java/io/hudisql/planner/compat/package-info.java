/**
 * Scala interop and Catalyst's constructors, with an interface for each thing that differs between
 * Spark's lines.
 */
@NullMarked
package io.hudisql.planner.compat;

import org.jspecify.annotations.NullMarked;
