/** Hudi 1.x's storage, on Hadoop's file systems. */
@NullMarked
package io.hudisql.core.storage;

import org.jspecify.annotations.NullMarked;
