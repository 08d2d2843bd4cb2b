/**
 * Reads a table's data files. Each is held to the length that its commit recorded, and on an object
 * store takes as few requests in a row as can be.
 */
@NullMarked
package io.hudisql.core.fetch;

import org.jspecify.annotations.NullMarked;
