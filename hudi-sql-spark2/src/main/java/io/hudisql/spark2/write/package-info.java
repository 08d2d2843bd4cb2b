/** The transaction, by Hudi 0.11's write client and file writers. */
@NullMarked
package io.hudisql.spark2.write;

import org.jspecify.annotations.NullMarked;
