package io.hudisql.core.snapshot;

import io.hudisql.core.table.TableDefinition;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.model.HoodieIndexDefinition;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.metadata.HoodieIndexVersion;
import org.apache.hudi.metadata.HoodieTableMetadataUtil;
import org.apache.hudi.util.Lazy;

/** The columns whose statistics a table's metadata table keeps. */
public final class IndexedColumns implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String INDEX = HoodieTableMetadataUtil.PARTITION_NAME_COLUMN_STATS;

  private final List<String> names;
  private final Set<String> misleading;
  private final HoodieIndexVersion version;

  private final transient Map<String, HoodieSchema> types;

  private IndexedColumns(
      Map<String, HoodieSchema> types, Set<String> misleading, HoodieIndexVersion version) {
    this.misleading = misleading;
    this.names = new ArrayList<>(types.keySet());
    this.types = types;
    this.version = version;
  }

  /** The list that the table has recorded, or else Hudi's choice under the settings. */
  public static IndexedColumns of(HoodieTableMetaClient table, TableDefinition definition) {
    HoodieIndexVersion version =
        HoodieTableMetadataUtil.existingIndexVersionOrDefault(INDEX, table);
    Properties properties = new Properties();
    definition
        .settings()
        .asMap()
        .forEach(
            (key, value) -> {
              if (key.startsWith(HoodieMetadataConfig.METADATA_PREFIX + ".index.column.stats.")) {
                properties.setProperty(key, value);
              }
            });
    if (!definition.createdHere()) {
      table
          .getIndexForMetadataPartition(INDEX)
          .ifPresent(
              index ->
                  properties.putIfAbsent(
                      HoodieMetadataConfig.COLUMN_STATS_INDEX_FOR_COLUMNS.key(),
                      String.join(",", index.getSourceFields())));
    }
    HoodieSchema schema = HoodieSchemaUtils.addMetadataFields(definition.schema());
    Function<Properties, Map<String, HoodieSchema>> chosen =
        settings ->
            HoodieTableMetadataUtil.getColumnsToIndex(
                definition.config(),
                HoodieMetadataConfig.newBuilder().fromProperties(settings).build(),
                Lazy.eagerly(Option.of(schema)),
                Option.of(HoodieRecord.HoodieRecordType.AVRO),
                version);
    Map<String, HoodieSchema> types = new LinkedHashMap<>(chosen.apply(properties));
    // Nested or far back in a wide table, they would not be among Hudi's choice.
    if (!definition.clusterFields().isEmpty()) {
      properties.setProperty(
          HoodieMetadataConfig.COLUMN_STATS_INDEX_FOR_COLUMNS.key(),
          String.join(",", definition.clusterFields()));
      types.putAll(chosen.apply(properties));
    }
    if (definition.config().shouldDropPartitionColumns()) {
      types.keySet().removeAll(definition.partitionFields());
    }
    Set<String> changed = definition.history().everChanged();
    if (definition.hasRowIndex() || definition.version() < 8) {
      // Hudi's own writer keeps these tables' statistics, and would mix old ones with new.
      types.keySet().removeAll(changed);
    }
    // Hudi's readers would take an old file's statistics for the column that has the name now.
    Set<String> misleading = new HashSet<>(changed);
    // No bounds tell them of a NaN. Another writer's list stays whole, as it says what to index.
    if (definition.createdHere()) {
      types.forEach(
          (name, type) -> {
            HoodieSchemaType kind = type.getNonNullType().getType();
            if (kind == HoodieSchemaType.FLOAT || kind == HoodieSchemaType.DOUBLE) {
              misleading.add(name);
            }
          });
    }
    return new IndexedColumns(types, misleading, version);
  }

  public List<String> names() {
    return names;
  }

  /** On the driver only. */
  Map<String, HoodieSchema> types() {
    return types;
  }

  public HoodieIndexVersion version() {
    return version;
  }

  /** Records the list in the table, where Hudi's readers look before they skip files. */
  public void register(HoodieTableMetaClient table) {
    table.buildIndexDefinition(definition(table));
  }

  /** The index's definition, with the columns by which those readers may skip files. */
  public HoodieIndexDefinition definition(HoodieTableMetaClient table) {
    List<String> trusted = new ArrayList<>(names);
    trusted.removeAll(misleading);
    table
        .getIndexForMetadataPartition(INDEX)
        .ifPresent(
            index -> {
              // A column that has moved up into the indexed ones has no statistics for its old
              // rows.
              HoodieTimeline commits = Commits.completed(table);
              trusted.removeIf(
                  name ->
                      !index.getSourceFields().contains(name)
                          && !commits.empty()
                          && HoodieSchemaUtils.getNestedField(
                                  HoodieSchema.parse(TableSchemas.at(table, commits)), name)
                              .isPresent());
            });
    return HoodieIndexDefinition.newBuilder()
        .withIndexName(INDEX)
        .withIndexType(INDEX)
        .withIndexFunction(INDEX)
        .withSourceFields(trusted)
        .withVersion(version)
        .withIndexOptions(Collections.emptyMap())
        .build();
  }
}
