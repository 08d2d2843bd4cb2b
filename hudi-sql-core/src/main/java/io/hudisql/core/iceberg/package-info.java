/** The Iceberg metadata that makes a table's folder an Iceberg table too. */
@NullMarked
package io.hudisql.core.iceberg;

import org.jspecify.annotations.NullMarked;
