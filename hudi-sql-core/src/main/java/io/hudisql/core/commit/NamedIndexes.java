package io.hudisql.core.commit;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.IndexNames;
import io.hudisql.core.table.TableDefinition;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.metadata.MetadataPartitionType;

/**
 * The indexes that are on a column and have a name of their own. Table version 6 can hold none, so
 * there the name is one of our settings, and stands for that column's statistics.
 */
public final class NamedIndexes {
  public static final String STATISTICS = IndexNames.COLUMN_STATS + "_";

  /** Followed by a name, the setting that holds its column. */
  public static final String SETTING = "hudi-sql.index.";

  private NamedIndexes() {}

  public static Map<String, HoodieIndexDefinition> of(Snapshot snapshot) {
    TableDefinition table = snapshot.definition();
    Map<String, HoodieIndexDefinition> named = new TreeMap<>();
    table.indexes().stream()
        .filter(MetadataPartitionType::isExpressionOrSecondaryIndex)
        .forEach(
            name ->
                snapshot
                    .metaClient()
                    .getIndexForMetadataPartition(name)
                    .ifPresent(index -> named.put(name, index)));
    table
        .settings()
        .declarations()
        .forEach(
            (key, column) -> {
              if (key.startsWith(SETTING) && table.indexes().contains(IndexNames.COLUMN_STATS)) {
                String name = key.substring(SETTING.length());
                named.put(
                    name,
                    HoodieIndexDefinition.newBuilder()
                        .withIndexName(name)
                        .withIndexType(IndexNames.COLUMN_STATS)
                        .withSourceFields(Collections.singletonList(column))
                        .build());
              }
            });
    return named;
  }

  /** The partition of the metadata table that holds the index. */
  public static String partitionOf(String name) {
    return name.startsWith(STATISTICS) ? IndexNames.COLUMN_STATS : name;
  }

  public static void nameStatistics(Snapshot snapshot, HoodieIndexDefinition index)
      throws IOException {
    SettingsUpdate.apply(
        snapshot,
        stored -> stored.put(SETTING + index.getIndexName(), index.getSourceFields().get(0)));
  }

  /** Forgets that name, or every name for the statistics that it stands for. */
  public static void forget(Snapshot snapshot, String dropped) throws IOException {
    List<String> settings =
        of(snapshot).keySet().stream()
            .filter(name -> name.startsWith(STATISTICS))
            .filter(name -> name.equals(dropped) || dropped.equals(IndexNames.COLUMN_STATS))
            .map(name -> SETTING + name)
            .collect(Collectors.toList());
    if (!settings.isEmpty()) {
      SettingsUpdate.apply(snapshot, stored -> settings.forEach(stored::remove));
    }
  }
}
