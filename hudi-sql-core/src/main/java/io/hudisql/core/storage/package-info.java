/** Access to the file system under a table. */
@NullMarked
package io.hudisql.core.storage;

import org.jspecify.annotations.NullMarked;
