/** The analyzer's rules: they turn resolved statements on Hudi tables into commands. */
@NullMarked
package io.hudisql.spark.analysis;

import org.jspecify.annotations.NullMarked;
