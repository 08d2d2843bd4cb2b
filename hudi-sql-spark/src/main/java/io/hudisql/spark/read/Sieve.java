package io.hudisql.spark.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.sources.Filter;

/** Which rows a read may leave out. It need not: whoever asked still applies the conditions. */
public final class Sieve implements Serializable {
  public static final Sieve NONE = new Sieve(Collections.emptyList(), Long.MAX_VALUE);

  private static final long serialVersionUID = 1L;

  /** For our decoder. */
  final List<RowFilter> tests;

  /** The same conditions, for Spark's reader. */
  final List<Filter> filters;

  /** So many rows of a file are enough. */
  final long limit;

  /** The positions, ascending, that pass whatever the tests say. */
  final long[] spared;

  public Sieve(List<RowFilter> tests, long limit) {
    this(tests, Collections.emptyList(), limit, new long[0]);
  }

  private Sieve(List<RowFilter> tests, List<Filter> filters, long limit, long[] spared) {
    this.tests = tests;
    this.filters = filters;
    this.limit = limit;
    this.spared = spared;
  }

  public Sieve and(RowFilter test) {
    List<RowFilter> all = new ArrayList<>(tests);
    all.add(0, test);
    return new Sieve(all, filters, limit, spared);
  }

  Sieve with(List<Filter> sparksFilters) {
    return new Sieve(tests, sparksFilters, limit, spared);
  }

  /** Without the filters that name any other column. */
  Sieve filtering(Predicate<String> columns) {
    return new Sieve(
        tests,
        filters.stream()
            .filter(filter -> Arrays.stream(filter.references()).allMatch(columns))
            .collect(Collectors.toList()),
        limit,
        spared);
  }

  /** For the base file of a log, which may delete rows and bring these in. */
  Sieve sparing(long[] positions) {
    return new Sieve(tests, filters, Long.MAX_VALUE, positions);
  }

  /** The index of the first spared position that is at least this one. */
  int firstSpared(long position) {
    int found = Arrays.binarySearch(spared, position);
    return found < 0 ? -found - 1 : found;
  }
}
