package io.hudisql.table.commit;

import java.math.BigInteger;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far each identity column has counted, as one attempt sees it. Each of our commits repeats the
 * marks, and none ever moves one back. Where commits are about to be lost, the stored settings take
 * a copy, under the same keys.
 */
public final class IdentityMarks {
  private static final String PREFIX = "hudi-sql.identity.";

  private final Supplier<Map<String, String>> reader;
  private final Map<String, String> advanced = new TreeMap<>();
  private Map<String, String> inherited = Collections.emptyMap();
  private @Nullable Map<String, String> found;

  /**
   * @param reader gives the marks of the attempt's snapshot; asked only if one is needed
   */
  public IdentityMarks(Supplier<Map<String, String>> reader) {
    this.reader = reader;
  }

  /** The furthest of each mark among settings and a commit's extra metadata. */
  public static Map<String, String> among(Map<String, String> some, Map<String, String> others) {
    Map<String, String> marks = new TreeMap<>();
    Stream.concat(some.entrySet().stream(), others.entrySet().stream())
        .filter(entry -> entry.getKey().startsWith(PREFIX))
        .forEach(
            entry ->
                marks.merge(
                    entry.getKey(),
                    entry.getValue(),
                    (one, other) -> new BigInteger(one).max(new BigInteger(other)).toString()));
    return marks;
  }

  public Optional<BigInteger> get(String sequence) {
    if (found == null) {
      found = reader.get();
    }
    return Optional.ofNullable(
            advanced.getOrDefault(PREFIX + sequence, found.get(PREFIX + sequence)))
        .map(BigInteger::new);
  }

  /** Only after {@link #get}. */
  public void advance(String sequence, BigInteger mark) {
    advanced.put(PREFIX + sequence, mark.toString());
  }

  /** For an attempt that stores another table's rows, with the values that they have there. */
  public void inherit(Map<String, String> marks) {
    inherited = marks;
  }

  /** For an attempt that has stored none of the values that it drew. */
  public void giveBack() {
    advanced.clear();
  }

  public boolean haveAdvanced() {
    return !advanced.isEmpty() || !inherited.isEmpty();
  }

  /** The marks to commit on a table that has these now. */
  public Map<String, String> after(Map<String, String> now) {
    LostRace.throwIf(
        !advanced.isEmpty() && !now.equals(found),
        "another statement took identity values meanwhile");
    return among(among(now, advanced), inherited);
  }
}
