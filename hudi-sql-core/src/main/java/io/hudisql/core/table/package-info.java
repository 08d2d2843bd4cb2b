/** The definition of a table of Hudi 1.x, and which of its features we honour. */
@NullMarked
package io.hudisql.core.table;

import org.jspecify.annotations.NullMarked;
