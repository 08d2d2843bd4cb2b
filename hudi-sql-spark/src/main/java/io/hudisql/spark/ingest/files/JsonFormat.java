package io.hudisql.spark.ingest.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.hudisql.planner.compat.Jobs;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.IOException;
import java.io.Reader;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** JSON objects: one to a line, spread over lines, or in arrays. */
final class JsonFormat implements TextFormat {
  private static final long serialVersionUID = 1L;
  private static final Pattern WHOLE_LINE = Pattern.compile("(?m)^\\{.*\\}\\h*$");

  private final JsonFactory json;
  private final boolean comments;

  /** If there is one, records add their shapes to it, and give no values. */
  private final @Nullable JsonShape noted;

  JsonFormat(SourceOptions options) {
    this(options.flag("allowComments", false), null);
  }

  private JsonFormat(boolean comments, @Nullable JsonShape noted) {
    this.comments = comments;
    this.noted = noted;
    json =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .configure(JsonReadFeature.ALLOW_JAVA_COMMENTS, comments)
            .build();
  }

  @Override
  public Layout layout(String head, Reading reading, Set<Integer> givenByFolders) {

    return new Layout() {
      @Override
      public boolean hasRecordPerLine() {
        return !comments && startsWithWholeLine(head);
      }

      @Override
      public Records open(Reader text, boolean fromTop, @Nullable Object[] startingRow)
          throws IOException {
        JsonValues.Fields row =
            noted == null
                ? new JsonValues(json, reading).row(startingRow)
                : parser -> {
                  noted.add(JsonShape.of(parser));
                  return startingRow;
                };
        return new JsonRecords(json.createParser(text), row, hasLines(head));
      }
    };
  }

  /** Whether its records have a line each, even if the first is malformed. */
  private boolean hasLines(String head) {
    return startsWithWholeLine(head)
        || (!head.trim().startsWith("[") && WHOLE_LINE.matcher(head).find());
  }

  private boolean startsWithWholeLine(String head) {
    try (JsonParser line = json.createParser(head.trim().split("\n", 2)[0])) {
      return line.nextToken() == JsonToken.START_OBJECT
          && line.skipChildren().currentToken() == JsonToken.END_OBJECT;
    } catch (IOException unfinished) {
      return false;
    }
  }

  @Override
  public boolean mayGoOn(String line) {
    return !line.trim().isEmpty() && !line.trim().endsWith("}");
  }

  /** It reads on past malformed records, as a load with a rejects table does. */
  @Override
  public StructType infer(TextFiles texts, List<InputFile> files, Reading known) {
    Broadcast<SharedConf> conf = texts.sharedConf();
    TextFile.Decoding decoding = texts.decoding;
    Reading nothing = known.withoutColumns();
    JsonShape all = new JsonShape();
    Jobs.collect(
            Jobs.map(
                texts.splits(files),
                (task, splits) -> {
                  JsonShape shape = new JsonShape();
                  JsonFormat noting = new JsonFormat(comments, shape);
                  splits.forEachRemaining(
                      split ->
                          split
                              .rows(noting, decoding, nothing, true, conf.value().get())
                              .forEachRemaining(row -> {}));
                  return Collections.singleton(shape).iterator();
                }))
        .forEach(all::add);
    return all.columns(known.declared());
  }
}
