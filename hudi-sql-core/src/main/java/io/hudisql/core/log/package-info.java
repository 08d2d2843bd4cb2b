/** Finds the log blocks that count in a merge-on-read slice. */
@NullMarked
package io.hudisql.core.log;

import org.jspecify.annotations.NullMarked;
