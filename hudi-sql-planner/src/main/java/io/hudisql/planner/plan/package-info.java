/** The one planner behind every statement: from a snapshot to the staged changes of its rows. */
@NullMarked
package io.hudisql.planner.plan;

import org.jspecify.annotations.NullMarked;
