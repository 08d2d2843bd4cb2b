/**
 * Rows and changes held on executors between the steps of a statement, with what the driver knows
 * of them.
 */
@NullMarked
package io.hudisql.planner.stage;

import org.jspecify.annotations.NullMarked;
