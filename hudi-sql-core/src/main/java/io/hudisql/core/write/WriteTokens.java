package io.hudisql.core.write;

import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/**
 * The three numbers in a file's name that tell apart the attempts to write it: the task, a number
 * that no other attempt in any process shares, and whether the task may have run more than once.
 */
public final class WriteTokens {
  private static final Pattern OF_ONLY_ATTEMPT = Pattern.compile("_\\d+-\\d+-0(_|$)");

  /** Hudi's writers put the number of a stage or a task there, which never gets this high. */
  private static final int LEAST_UNIQUE = 1_000_000_000;

  private static final Pattern OURS = Pattern.compile("_\\d+-\\d{10}-[01](_|$)");

  private WriteTokens() {}

  public static String next(int task, boolean mayHaveTwin) {
    int unique = ThreadLocalRandom.current().nextInt(LEAST_UNIQUE, Integer.MAX_VALUE);
    return task + "-" + unique + (mayHaveTwin ? "-1" : "-0");
  }

  /** Whether the name shows that we wrote the file. Not all names of earlier releases do. */
  public static boolean isOurs(String fileName) {
    return OURS.matcher(fileName).find();
  }

  /** Whether another attempt at this file's task may have left files, or may still be writing. */
  public static boolean mayHaveTwin(String fileName) {
    return !OF_ONLY_ATTEMPT.matcher(fileName).find();
  }
}
