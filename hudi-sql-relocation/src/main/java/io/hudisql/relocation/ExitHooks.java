package io.hudisql.relocation;

/**
 * What relocated code calls in place of these methods of {@link Runtime}. Upkeep is finished while
 * the process exits, and Hudi's log writer would fail then for want of a hook that only closes it.
 */
public final class ExitHooks {
  private ExitHooks() {}

  public static void addShutdownHook(Runtime runtime, Thread hook) {
    try {
      runtime.addShutdownHook(hook);
    } catch (IllegalStateException alreadyExiting) {
      // Its owner closes the file itself.
    }
  }

  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    try {
      return runtime.removeShutdownHook(hook);
    } catch (IllegalStateException alreadyExiting) {
      return false;
    }
  }
}
