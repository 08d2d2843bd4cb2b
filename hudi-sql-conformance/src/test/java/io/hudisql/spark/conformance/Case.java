package io.hudisql.spark.conformance;

import java.util.List;

/**
 * Statements to run in order in an empty database. The name reads {@code file/case}.
 *
 * @param filters the conditions under which stock Hudi rereads the table, besides reading it whole
 */
record Case(String name, List<Step> steps, List<String> filters) {}
