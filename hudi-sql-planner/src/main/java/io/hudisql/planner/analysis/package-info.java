/** What a statement means, once a Spark line's rules have resolved its parts. */
@NullMarked
package io.hudisql.planner.analysis;

import org.jspecify.annotations.NullMarked;
