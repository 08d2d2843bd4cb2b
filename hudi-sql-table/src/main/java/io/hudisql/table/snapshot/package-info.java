/** A table and its snapshots, whichever release of Hudi loads them. */
@NullMarked
package io.hudisql.table.snapshot;

import org.jspecify.annotations.NullMarked;
