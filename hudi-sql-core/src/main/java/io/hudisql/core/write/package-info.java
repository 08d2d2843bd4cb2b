/** Writes base files and log files for one commit, in tasks, and decides which files those are. */
@NullMarked
package io.hudisql.core.write;

import org.jspecify.annotations.NullMarked;
