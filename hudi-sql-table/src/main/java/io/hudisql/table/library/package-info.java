/** What the releases of Hudi and Hadoop spell in their own ways. */
@NullMarked
package io.hudisql.table.library;

import org.jspecify.annotations.NullMarked;
