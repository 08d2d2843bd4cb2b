/** What the statements that define, alter, describe and drop tables do. */
@NullMarked
package io.hudisql.spark.ddl;

import org.jspecify.annotations.NullMarked;
