/** The catalogue of errors that users can meet. */
@NullMarked
package io.hudisql.table.error;

import org.jspecify.annotations.NullMarked;
