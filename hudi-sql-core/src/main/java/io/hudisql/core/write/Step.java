package io.hudisql.core.write;

import java.io.IOException;

/** One or more calls to storage, with no answer. */
interface Step {
  void run() throws IOException;
}
