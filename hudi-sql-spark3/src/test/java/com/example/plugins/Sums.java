package com.example.plugins;

/** A helper that only its package sees, as plug-ins have them. */
final class Sums {
  private Sums() {}

  static int of(Object one, Object other) {
    return (Integer) one + (Integer) other;
  }
}
