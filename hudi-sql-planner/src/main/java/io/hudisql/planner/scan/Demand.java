package io.hudisql.planner.scan;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/** What a query does with the rows of a scan that pass its filter, where that can spare work. */
public final class Demand {
  public static final Demand ANY = new Demand(false, Long.MAX_VALUE, null);

  /** It groups or sorts them all. */
  public static final Demand GATHERED = new Demand(true, Long.MAX_VALUE, null);

  private final boolean gathers;
  private final long limit;
  private final @Nullable SortOrder order;

  private Demand(boolean gathers, long limit, @Nullable SortOrder order) {
    this.gathers = gathers;
    this.limit = limit;
    this.order = order;
  }

  /** It takes so many: any, or the first in an order that starts with this key. */
  public static Demand first(long limit, @Nullable SortOrder order) {
    return new Demand(true, limit, order);
  }

  /** Whether the rows would be shuffled, unless they are known to come from one task. */
  public boolean gathers() {
    return gathers;
  }

  public long limit() {
    return limit;
  }

  public Optional<SortOrder> order() {
    return Optional.ofNullable(order);
  }

  /** Whether it may leave out rows that pass the filter. */
  public boolean isPartial() {
    return limit < Long.MAX_VALUE;
  }
}
