package io.hudisql.spark.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.setting.JobNames;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * The last batch of a stream, as Hudi's sink records it in a commit. Ours records it too, so that a
 * stream can pass from either to the other.
 */
final class SinkCheckpoint {
  static final String KEY = "_hudi_streaming_sink_checkpoint";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Marks our records. Streams may share a writer's name, so we know a replay by its position. */
  private static final String OURS = "hudi-sql.sink";

  private final String writer;

  SinkCheckpoint(JobOptions job) {
    writer = job.get(JobNames.STREAMING + "checkpoint.identifier").orElse("default_single_writer");
  }

  String of(long batch) {
    return JSON.createObjectNode().put(writer, Long.toString(batch)).put(OURS, "1").toString();
  }

  /** Whether this is the last batch that Hudi's sink has committed. */
  boolean isHudis(long batch, Snapshot table) throws IOException {
    Iterator<HoodieInstant> newestFirst = table.commits().getReverseOrderedInstants().iterator();
    while (newestFirst.hasNext()) {
      String text = Commits.read(table.metaClient(), newestFirst.next()).getMetadata(KEY);
      JsonNode batches = JSON.readTree(text == null ? "{}" : text);
      if (batches.has(writer) && !batches.has(OURS)) {
        return batches.get(writer).asLong() == batch;
      }
    }
    return false;
  }
}
