/** Catalyst as Spark 3.5 spells it. */
@NullMarked
package io.hudisql.spark3.compat;

import org.jspecify.annotations.NullMarked;
