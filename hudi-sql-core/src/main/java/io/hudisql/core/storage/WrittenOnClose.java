package io.hudisql.core.storage;

import io.hudisql.table.storage.Requests;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** A small file that is handed over whole. Hudi may close it twice, and heeds only the second. */
final class WrittenOnClose extends ByteArrayOutputStream {
  private final Requests.Action<byte[]> store;
  private boolean stored;

  WrittenOnClose(Requests.Action<byte[]> store) {
    this.store = store;
  }

  @Override
  public void close() throws IOException {
    if (!stored) {
      store.run(toByteArray());
      stored = true;
    }
  }
}
