/** A transaction, the check that it met no conflict, and the loop that runs it again if it did. */
@NullMarked
package io.hudisql.table.commit;

import org.jspecify.annotations.NullMarked;
