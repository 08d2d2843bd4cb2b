package io.hudisql.spark.format;

import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.storage.HadoopFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.spark.sql.execution.streaming.Offset;

/**
 * A stream's place, spelled as Hudi's source does, so that either resumes the other's checkpoint.
 */
final class StreamOffset extends Offset {
  static final StreamOffset BEGINNING = new StreamOffset(HoodieTimeline.INIT_INSTANT_TS);

  /** Hudi's releases have given the one field several names. */
  private static final Pattern STORED =
      Pattern.compile("(?:v1\n)?\\{\"(?:offsetCommit|commit|completion)Time\":\"(\\d+)\"}\\s*");

  private final String time;

  StreamOffset(String time) {
    this.time = time;
  }

  static StreamOffset of(Offset stored) {
    return parse(stored.json());
  }

  private static StreamOffset parse(String text) {
    Matcher stored = STORED.matcher(text);
    if (!stored.matches()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          "checkpointLocation", "its offset " + text + " is not one of a Hudi table");
    }
    return new StreamOffset(stored.group(1));
  }

  /**
   * The start that the source's folder of the checkpoint has, which gets this one if it has none.
   */
  static StreamOffset first(Path folder, Configuration conf, StreamOffset proposed)
      throws IOException {
    Path file = new Path(folder, "0");
    FileSystem files = file.getFileSystem(conf);
    Optional<byte[]> stored = HadoopFiles.read(files, file);
    if (stored.isPresent()) {
      return parse(new String(stored.get(), StandardCharsets.UTF_8));
    }
    HadoopFiles.put(files, file, ("v1\n" + proposed.json()).getBytes(StandardCharsets.UTF_8));
    return proposed;
  }

  /** Nothing for the beginning. */
  Optional<String> instant() {
    return Optional.of(time).filter(digits -> !digits.matches("0+"));
  }

  @Override
  public String json() {
    return "{\"offsetCommitTime\":\"" + time + "\"}";
  }
}
