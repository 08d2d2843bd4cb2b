/** Gives each staged change its file group, and brings it to the task that writes that. */
@NullMarked
package io.hudisql.planner.route;

import org.jspecify.annotations.NullMarked;
