/** The transaction of Hudi 1.x: from a snapshot to a commit, or to nothing at all. */
@NullMarked
package io.hudisql.core.commit;

import org.jspecify.annotations.NullMarked;
