/** The analyzer's rules for Spark 2.4, whose plans have no nodes for most of our statements. */
@NullMarked
package io.hudisql.spark2.analysis;

import org.jspecify.annotations.NullMarked;
