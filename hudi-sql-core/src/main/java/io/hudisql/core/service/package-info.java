/** Hudi's own machinery, as we call it: the metadata table, rollback, cleaning and archiving. */
@NullMarked
package io.hudisql.core.service;

import org.jspecify.annotations.NullMarked;
