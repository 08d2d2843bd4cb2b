package io.hudisql.table.library;

import java.util.Iterator;
import java.util.ServiceLoader;

/** Finds the class by which a jar's Spark line or Hudi release does something in its own way. */
public final class Implementations {
  private Implementations() {}

  public static <T> T of(Class<T> service) {
    Iterator<T> found = ServiceLoader.load(service, service.getClassLoader()).iterator();
    if (!found.hasNext()) {
      throw new IllegalStateException(
          "hudi-sql's jar lacks META-INF/services/"
              + service.getName()
              + ". Keep those files when repacking it");
    }
    return found.next();
  }
}
