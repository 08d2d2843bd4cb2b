/** A table's earlier versions: finding them, telling which are still whole, and letting them go. */
@NullMarked
package io.hudisql.core.history;

import org.jspecify.annotations.NullMarked;
