/** Access to the file system under a table. */
@NullMarked
package io.hudisql.table.storage;

import org.jspecify.annotations.NullMarked;
