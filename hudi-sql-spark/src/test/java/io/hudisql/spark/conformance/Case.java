package io.hudisql.spark.conformance;

import java.util.List;

/** Statements to run in order in an empty database. The name reads {@code file/case}. */
record Case(String name, List<Step> steps) {}
