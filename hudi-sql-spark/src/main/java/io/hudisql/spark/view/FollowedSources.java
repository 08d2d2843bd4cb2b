package io.hudisql.spark.view;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.spark.ingest.Intake;
import io.hudisql.spark.ingest.ViewPositions;
import io.hudisql.spark.scan.HudiTable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/** The Hudi tables that one attempt to fill a view reads, each at one version. */
final class FollowedSources {
  private final ViewPositions positions;
  private final Map<HudiTable, ViewPositions.Followed> followed = new LinkedHashMap<>();

  FollowedSources(SparkSession session, ViewQuery query, Intake intake) throws IOException {
    positions = new ViewPositions(intake, query.fingerprint());
    List<ViewPositions.Followed> all = positions.follow(session, query.sources());
    query.sources().forEach(source -> followed.put(source, all.get(followed.size())));
  }

  Snapshot latest(HudiTable source) {
    return Objects.requireNonNull(followed.get(source)).latest;
  }

  /** Makes the commit say that the view has the rows of these versions. */
  void reach() throws IOException {
    followed.values().forEach(ViewPositions.Followed::reach);
    positions.leaveOthers();
  }
}
