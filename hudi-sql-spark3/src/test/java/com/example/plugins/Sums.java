package com.example.plugins;

/** A helper that only its package sees, and that is found by name, as plug-ins have them. */
final class Sums {
  static Sums load() {
    try {
      return Class.forName("com.example.plugins.Sums")
          .asSubclass(Sums.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  int of(Object one, Object other) {
    return (Integer) one + (Integer) other;
  }
}
