/** Times SQL workloads on hudi-sql and its peers, each in a JVM of its own. */
@NullMarked
package io.hudisql.bench;

import org.jspecify.annotations.NullMarked;
