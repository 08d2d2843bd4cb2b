package io.hudisql.table.definition;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/**
 * The name under which files, statistics and Hudi's properties have a column or field. One that
 * Avro allows stays. Any other is cut down to what Avro allows, and gets the CRC-32 of its lower
 * case: {@code Order ID} is {@code Order_ID_d2324255}.
 */
public final class AvroNames {
  private static final int HASH_DIGITS = 8;

  /** Text between dots, or in backticks. */
  private static final Pattern PART = Pattern.compile("\\G(?:`((?:[^`]|``)*+)`|([^.]*))(\\.|\\z)");

  private AvroNames() {}

  public static String of(String name) {
    if (isValid(name)) {
      return name;
    }
    StringBuilder stem = new StringBuilder();
    for (char letter : (name + "_").toCharArray()) {
      if (Character.isLetterOrDigit(letter)) {
        stem.append(stem.length() == 0 && Character.isDigit(letter) ? "_" : "").append(letter);
      } else if (stem.length() == 0 || stem.charAt(stem.length() - 1) != '_') {
        stem.append('_');
      }
    }
    CRC32 hash = new CRC32();
    hash.update(name.toLowerCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8));
    return stem + String.format(Locale.ROOT, "%08x", hash.getValue());
  }

  /** The dotted name of a nested field. */
  public static String of(List<String> parts) {
    return parts.stream().map(AvroNames::of).collect(Collectors.joining("."));
  }

  public static boolean isValid(String name) {
    for (int i = 0; i < name.length(); i++) {
      char letter = name.charAt(i);
      if (letter != '_'
          && !(i == 0 ? Character.isLetter(letter) : Character.isLetterOrDigit(letter))) {
        return false;
      }
    }
    return !name.isEmpty();
  }

  /** False for most names that {@link #of} has not made. */
  public static boolean mayBeMade(String name) {
    return name.length() > HASH_DIGITS && name.charAt(name.length() - HASH_DIGITS - 1) == '_';
  }

  /** The parts of a dotted name, in which backticks keep a dot from dividing. */
  public static List<String> parts(String dotted) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(dotted);
    for (boolean more = true; more && part.find(); more = !part.group(3).isEmpty()) {
      parts.add(part.group(1) == null ? part.group(2) : part.group(1).replace("``", "`"));
    }
    return parts;
  }

  /** The reverse of {@link #parts}. */
  public static String dotted(List<String> parts) {
    return parts.stream()
        .map(part -> isValid(part) ? part : "`" + part.replace("`", "``") + "`")
        .collect(Collectors.joining("."));
  }
}
