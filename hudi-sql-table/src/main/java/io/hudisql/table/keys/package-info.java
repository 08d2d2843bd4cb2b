/** How Hudi spells record keys and partition paths, and which bucket a key falls in. */
@NullMarked
package io.hudisql.table.keys;

import org.jspecify.annotations.NullMarked;
