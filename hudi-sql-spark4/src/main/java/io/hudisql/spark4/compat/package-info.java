/** Catalyst as Spark 4 spells it. */
@NullMarked
package io.hudisql.spark4.compat;

import org.jspecify.annotations.NullMarked;
