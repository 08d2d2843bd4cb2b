/**
 * Lets the jar carry its own Hudi beside any other. Classes get private names, but the code that
 * they hold still sees, stores and looks up the public ones.
 */
@NullMarked
package io.hudisql.relocation;

import org.jspecify.annotations.NullMarked;
