/** Moves an instant through its states on a table's timeline. */
@NullMarked
package io.hudisql.core.timeline;

import org.jspecify.annotations.NullMarked;
