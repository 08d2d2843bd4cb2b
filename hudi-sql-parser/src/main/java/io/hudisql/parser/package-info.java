/**
 * Parses the frames of the statements that Spark lacks. Start at {@link
 * io.hudisql.parser.StatementParser}.
 */
@NullMarked
package io.hudisql.parser;

import org.jspecify.annotations.NullMarked;
