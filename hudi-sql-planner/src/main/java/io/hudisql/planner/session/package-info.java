/** The settings and the storage configuration of a Spark session. */
@NullMarked
package io.hudisql.planner.session;

import org.jspecify.annotations.NullMarked;
