/** Materialized views: their statements, and how a refresh is chosen and committed. */
@NullMarked
package io.hudisql.spark.view;

import org.jspecify.annotations.NullMarked;
