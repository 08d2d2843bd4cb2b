package io.hudisql.parser;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.misc.Interval;

/**
 * Shows the lexer a string with its ASCII letters in upper case. ANTLR's own streams copy the whole
 * input first and count code points; this one reads in place, and its indexes are the string's.
 */
final class UpperCaseStream implements CharStream {
  private final String text;
  private int index;

  UpperCaseStream(String text) {
    this.text = text;
  }

  @Override
  public int LA(int distance) {
    int at = distance > 0 ? index + distance - 1 : index + distance;
    if (at < 0 || at >= text.length()) {
      return EOF;
    }
    char character = text.charAt(at);
    return character >= 'a' && character <= 'z' ? Character.toUpperCase(character) : character;
  }

  @Override
  public void consume() {
    index++;
  }

  @Override
  public String getText(Interval interval) {
    return text.substring(interval.a, Math.min(interval.b + 1, text.length()));
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public void seek(int index) {
    this.index = index;
  }

  @Override
  public int size() {
    return text.length();
  }

  @Override
  public int mark() {
    return -1;
  }

  @Override
  public void release(int marker) {}

  @Override
  public String getSourceName() {
    return UNKNOWN_SOURCE_NAME;
  }
}
