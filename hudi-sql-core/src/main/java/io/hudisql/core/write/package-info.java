/** Writes base files and log files for one commit, in tasks. */
@NullMarked
package io.hudisql.core.write;

import org.jspecify.annotations.NullMarked;
