/** What a table is: its definition, its settings, and how one is created. */
@NullMarked
package io.hudisql.table.definition;

import org.jspecify.annotations.NullMarked;
