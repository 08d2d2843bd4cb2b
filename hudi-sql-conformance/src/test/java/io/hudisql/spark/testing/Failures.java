package io.hudisql.spark.testing;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Reads failures as a user would: by their messages. */
public final class Failures {
  private static final Pattern INTERNAL_ERROR =
      Pattern.compile(
          "NullPointerException|ClassCastException|MatchError|INTERNAL_ERROR|IndexOutOfBounds"
              + "|AssertionError");

  private Failures() {}

  /** Describes the failure of an action that must fail, and not by crashing. */
  public static String of(ThrowingCallable action) {
    Throwable failure = catchThrowable(action);
    if (failure == null) {
      throw new AssertionError("It succeeded, but must fail");
    }
    String description = describe(failure);
    if (INTERNAL_ERROR.matcher(description).find()) {
      throw new AssertionError("It failed with an internal error", failure);
    }
    return description;
  }

  /** Runs an action, and puts {@code context} before the message of whatever it throws. */
  public static void withContext(Supplier<String> context, Runnable action) {
    try {
      action.run();
    } catch (Exception | AssertionError failure) {
      // Exception, since Spark throws checked exceptions without declaring them.
      throw new AssertionError(context.get() + "\n" + failure, failure);
    }
  }

  /** The class and message of a failure and of all its causes, on one line. */
  public static String describe(Throwable failure) {
    StringJoiner causes = new StringJoiner(" ");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      causes.add(cause.toString());
    }
    return causes.toString().replaceAll("\\s+", " ");
  }
}
