/** The catalogue of errors that users can meet. */
@NullMarked
package io.hudisql.core.error;

import org.jspecify.annotations.NullMarked;
