/** Decides which file groups a commit writes. */
@NullMarked
package io.hudisql.table.write;

import org.jspecify.annotations.NullMarked;
