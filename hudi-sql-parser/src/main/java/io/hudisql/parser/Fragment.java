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

  @Override
  public String toString() {
    return text;
  }
}
