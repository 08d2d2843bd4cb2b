/** How writers agree on each change to a table, with nothing but uploads and listings. */
@NullMarked
package io.hudisql.table.protocol;

import org.jspecify.annotations.NullMarked;
