package io.hudisql.table.write;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A partition, or one bucket of it: the place that a new row must go to. */
public final class InsertGroup implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String partition;
  private final int bucket;

  public InsertGroup(String partition, int bucket) {
    this.partition = partition;
    this.bucket = bucket;
  }

  public String partition() {
    return partition;
  }

  public int bucket() {
    return bucket;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof InsertGroup
        && partition.equals(((InsertGroup) other).partition)
        && bucket == ((InsertGroup) other).bucket;
  }

  @Override
  public int hashCode() {
    return 31 * partition.hashCode() + bucket;
  }
}
