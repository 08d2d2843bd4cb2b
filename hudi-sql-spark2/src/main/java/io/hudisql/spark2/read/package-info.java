/** Reads tables through Spark 2.4's relations and Hudi 0.11's log scanner. */
@NullMarked
package io.hudisql.spark2.read;

import org.jspecify.annotations.NullMarked;
