package io.hudisql.spark.ingest.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON text, at its top or in arrays there. */
final class JsonRecords implements TextFormat.Records {
  private static final String BLANKS = " \t\r\n";

  private final JsonParser parser;
  private final JsonValues.Fields row;
  private final boolean hasLines;

  /** What the current record stands in: the top of the text, or an array. */
  private JsonStreamContext around;

  private boolean hasBegun;
  private long lastEnd;
  private long end;

  JsonRecords(JsonParser parser, JsonValues.Fields row, boolean hasLines) {
    this.parser = parser;
    this.row = row;
    this.hasLines = hasLines;
    this.around = parser.getParsingContext();
  }

  @Override
  public @Nullable Object @Nullable [] next() throws IOException {
    lastEnd = end;
    hasBegun = false;
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (token == JsonToken.START_OBJECT) {
        hasBegun = true;
        return row.read(parser);
      }
      if (!token.isStructStart() && !token.isStructEnd()) {
        hasBegun = true;
        throw new Misfit(parser.getText(), "stands where an object should");
      }
      around = parser.getParsingContext();
    }
    return null;
  }

  @Override
  public long line() {
    return parser.currentLocation().getLineNr();
  }

  @Override
  public long end() throws IOException {
    while (!parser.getParsingContext().equals(around)) {
      parser.nextToken();
    }
    end = parser.currentLocation().getCharOffset();
    return end;
  }

  @Override
  public long start(Tape text) throws IOException {
    return text.skip(lastEnd, hasBegun ? BLANKS + "[,]" : BLANKS);
  }

  /** Where records span lines, an object that is indented further is within the malformed one. */
  @Override
  public boolean mayResume(Tape text, long line) throws IOException {
    long first = text.skip(line, " \t");
    boolean opens = text.charAt(first) == '{' || (text.charAt(first) == '[' && !around.inArray());
    return (opens && first - line <= text.column()) || (!around.inArray() && hasLines);
  }

  @Override
  public String opening() {
    return around.inArray() ? "[" : "";
  }
}
