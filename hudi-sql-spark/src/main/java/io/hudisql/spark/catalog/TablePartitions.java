package io.hudisql.spark.catalog;

import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.keys.PartitionPaths;
import io.hudisql.table.snapshot.CommitContents;
import io.hudisql.table.snapshot.Slice;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;

/** The partitions that a table has now. Hudi goes on listing one whose files were all replaced. */
public final class TablePartitions {
  public static final String DROP = "DROP PARTITION";

  private final Snapshot snapshot;
  private final PartitionPaths paths;

  public TablePartitions(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.paths = new PartitionPaths(snapshot.definition());
  }

  public Set<String> all() {
    return among(snapshot.partitions());
  }

  public Set<String> among(Collection<String> candidates) {
    Set<String> live =
        snapshot.slices(candidates).stream()
            .map(Slice::partition)
            .collect(Collectors.toCollection(TreeSet::new));
    if (snapshot.definition().hasRowIndex()) {
      live.removeAll(emptiedByDrop());
    }
    return live;
  }

  /** Under a row index a dropped partition keeps its file groups, with no rows. */
  private Set<String> emptiedByDrop() {
    Set<String> dropped = new HashSet<>();
    for (HoodieInstant instant : snapshot.commits().getInstants()) {
      HoodieCommitMetadata commit = Commits.read(snapshot.metaClient(), instant);
      if (DROP.equals(commit.getMetadata(CommitContents.OPERATION))) {
        dropped.addAll(CommitContents.touchedPartitions(commit));
      } else {
        dropped.removeAll(CommitContents.touchedPartitions(commit));
      }
    }
    return dropped;
  }

  /** The value of each of a catalog's partition columns, over which Hive sync may spread a path. */
  Map<String, String> spec(List<String> columns, String path) {
    List<String> values = values(path);
    return values.size() == columns.size()
        ? spec(columns, values, path)
        : specAsSpelled(columns, path);
  }

  /** The same with the path's escapes left in. */
  static Map<String, String> specAsSpelled(List<String> columns, String path) {
    return spec(
        columns,
        Arrays.asList(path.replaceAll("(^|/)[^/=]*=", "$1").split("/", columns.size())),
        path);
  }

  private static Map<String, String> spec(List<String> columns, List<String> values, String path) {
    // Hudi's Hive sync joins a date's folders by dashes.
    boolean spansFolders = columns.size() == 1 && path.contains("/");
    Map<String, String> spec = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      spec.put(columns.get(i), spansFolders ? values.get(i).replace('/', '-') : values.get(i));
    }
    return spec;
  }

  /** The text of each partition value in a path, as Spark and Hive spell NULL. */
  public List<String> values(String path) {
    return paths.decode(path).orElseGet(() -> Arrays.asList(path.split("/", -1))).stream()
        .map(value -> value == null ? ExternalCatalogUtils.DEFAULT_PARTITION_NAME() : value)
        .collect(Collectors.toList());
  }
}
