/**
 * Files as a source. Columns go by name in each file, and a value either fits or fails the load.
 */
@NullMarked
package io.hudisql.spark.ingest.files;

import org.jspecify.annotations.NullMarked;
