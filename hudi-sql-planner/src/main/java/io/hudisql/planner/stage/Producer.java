package io.hudisql.planner.stage;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An iterator that is written as one method. */
public abstract class Producer<T> implements Iterator<T> {
  private @Nullable T pending;
  private boolean ended;

  /** The next value, or null at the end. Not called again until that value has been taken. */
  protected abstract @Nullable T produce();

  @Override
  public final boolean hasNext() {
    if (pending == null && !ended) {
      pending = produce();
      ended = pending == null;
    }
    return !ended;
  }

  @Override
  public final T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    T value = Objects.requireNonNull(pending);
    pending = null;
    return value;
  }

  public static <T> Iterator<T> of(Supplier<@Nullable T> values) {
    return new Producer<T>() {
      @Override
      protected @Nullable T produce() {
        return values.get();
      }
    };
  }
}
