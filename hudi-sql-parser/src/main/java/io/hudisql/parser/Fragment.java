package io.hudisql.parser;

/** A stretch of a statement, exactly as written, for Spark's parser to make sense of. */
public final class Fragment {
  private final String text;
  private final Position start;

  Fragment(String text, Position start) {
    this.text = text;
    this.start = start;
  }

  public String text() {
    return text;
  }

  public Position start() {
    return start;
  }

  /** The offset just past the fragment's last character. */
  public int endOffset() {
    return start.offset() + text.length();
  }

  /** This with a name of one character in place of a part, and all else where it was. */
  Fragment replacing(Fragment part, String name) {
    int first = part.start.offset() - start.offset();
    StringBuilder edited = new StringBuilder(text);
    for (int i = first; i < first + part.text.length(); i++) {
      edited.setCharAt(i, text.charAt(i) == '\n' ? '\n' : ' ');
    }
    // Between the quotes, it touches no other word.
    edited.setCharAt(part.text.length() > 1 ? first + 1 : first, name.charAt(0));
    return new Fragment(edited.toString(), start);
  }

  /** The statement with all but these fragments blanked out, so that they keep their places. */
  public static String only(String sql, Fragment... fragments) {
    StringBuilder kept = new StringBuilder();
    for (Fragment fragment : fragments) {
      for (int i = kept.length(); i < fragment.start.offset(); i++) {
        kept.append(sql.charAt(i) == '\n' ? '\n' : ' ');
      }
      kept.append(fragment.text);
    }
    return kept.toString();
  }

  @Override
  public String toString() {
    return text;
  }
}
