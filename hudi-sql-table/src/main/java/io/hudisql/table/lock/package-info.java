/** The lock that orders the commits to one table. */
@NullMarked
package io.hudisql.table.lock;

import org.jspecify.annotations.NullMarked;
