/** The check that the Spark in use has what this jar calls. */
@NullMarked
package io.hudisql.spark4.session;

import org.jspecify.annotations.NullMarked;
