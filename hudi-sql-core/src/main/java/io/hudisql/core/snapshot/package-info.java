/** One committed state of a table: its file slices and their statistics. */
@NullMarked
package io.hudisql.core.snapshot;

import org.jspecify.annotations.NullMarked;
