package io.hudisql.table.storage;

import java.io.IOException;

/** A file could not be written, and will not appear later. */
public final class NotStored extends IOException {
  private static final long serialVersionUID = 1L;

  public NotStored(Throwable cause) {
    super(cause);
  }
}
