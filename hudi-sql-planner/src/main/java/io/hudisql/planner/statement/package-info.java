/** What INSERT, UPDATE, DELETE and MERGE mean, in one form: all are a MERGE in the end. */
@NullMarked
package io.hudisql.planner.statement;

import org.jspecify.annotations.NullMarked;
