package io.hudisql.table.protocol;

import java.io.IOException;

/** An entry was proposed and storage has failed since. The next writer may publish it. */
public final class Undecided extends IOException {
  private static final long serialVersionUID = 1L;

  Undecided(Throwable first, Throwable last) {
    super(first.toString(), first);
    if (last != first) {
      addSuppressed(last);
    }
  }
}
