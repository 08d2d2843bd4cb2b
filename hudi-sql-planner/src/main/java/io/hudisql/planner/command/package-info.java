/** What the commands of every line have in common. */
@NullMarked
package io.hudisql.planner.command;

import org.jspecify.annotations.NullMarked;
