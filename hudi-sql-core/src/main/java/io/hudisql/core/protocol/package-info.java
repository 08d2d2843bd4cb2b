/** How writers agree on each change to a table, with nothing but uploads and listings. */
@NullMarked
package io.hudisql.core.protocol;

import org.jspecify.annotations.NullMarked;
