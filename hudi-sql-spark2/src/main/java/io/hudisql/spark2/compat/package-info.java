/** Catalyst as Spark 2.4 spells it, and what that release lacks. */
@NullMarked
package io.hudisql.spark2.compat;

import org.jspecify.annotations.NullMarked;
