/** Hudi 1.x's lock providers, taken beside our own lock. */
@NullMarked
package io.hudisql.core.lock;

import org.jspecify.annotations.NullMarked;
