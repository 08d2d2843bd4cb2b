package io.hudisql.table.protocol;

import java.io.IOException;

/** Another writer has gone on while this one held the table. */
public final class HoldLost extends IOException {
  private static final long serialVersionUID = 1L;

  public HoldLost() {
    super("another writer took the table over, as this one had been silent for too long");
  }
}
