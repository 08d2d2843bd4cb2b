package io.hudisql.spark.ingest.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** JSON objects: one to a line, spread over lines, or in arrays. */
final class JsonFormat implements TextFormat {
  private static final long serialVersionUID = 1L;
  private static final Pattern WHOLE_LINE = Pattern.compile("(?m)^\\{.*\\}\\h*$");

  private final JsonFactory json;
  private final boolean comments;

  JsonFormat(SourceOptions options) {
    comments = options.flag("allowComments", false);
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
        return new JsonRecords(
            json.createParser(text),
            new JsonValues(json, reading).row(startingRow),
            hasLines(head));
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

  /** By Spark's inference, which has to be told which files have records that span lines. */
  @Override
  public StructType infer(SparkSession session, List<InputFile> files, TextFile.Decoding decoding) {
    Iterator<Boolean> perLine =
        FileTasks.map(session, files, (file, conf) -> hasLines(decoding.open(file, conf).head()))
            .iterator();
    Map<Boolean, List<InputFile>> groups =
        files.stream().collect(Collectors.groupingBy(file -> perLine.next()));
    List<StructType> schemas = new ArrayList<>();
    groups.forEach(
        (hasLines, group) -> {
          DataFrameReader reader =
              SparkFiles.reader(session, "json")
                  .option("multiLine", !hasLines)
                  .option("allowComments", comments)
                  // Reading the file will name what is malformed.
                  .option("mode", "DROPMALFORMED");
          boolean plain = decoding.charset().equals("UTF-8");
          schemas.add(
              SparkFiles.load(
                      plain
                          ? reader
                          : reader.option("encoding", decoding.charset()).option("multiLine", true),
                      group)
                  .schema());
        });
    return SparkFiles.union(session, schemas);
  }
}
