package org.apache.spark.hudisql;

import io.hudisql.spark.format.HudiFormat;

/** Of several sources with one name, Spark takes the one whose package starts as its own does. */
public final class PreferredFormat extends HudiFormat {}
