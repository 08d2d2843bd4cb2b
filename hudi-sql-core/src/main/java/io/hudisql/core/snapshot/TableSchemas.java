package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.schema.SchemaFiles;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.CommitContents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.internal.schema.utils.SerDeHelper;

/** Finds a table's Avro schema, which each commit carries. */
final class TableSchemas {
  private static final Cache<String, String> WITHOUT_META_FIELDS =
      Caffeine.newBuilder().maximumSize(200).build();

  private TableSchemas() {}

  static String at(HoodieTableMetaClient table, HoodieTimeline commits) {

    Optional<String> committed =
        defining(table, commits)
            .map(instant -> Commits.head(table, instant))
            .map(commit -> commit.getMetadata(HoodieCommitMetadata.SCHEMA_KEY))
            .filter(schema -> schema != null && schema.startsWith("{"))
            .findFirst();
    String json =
        committed.orElseGet(
            () ->
                new TableSchemaResolver(table)
                    .getTableSchemaIfPresent(false)
                    .orElseThrow(() -> ErrorClass.HUDI_NOT_A_TABLE.with(table.getBasePath()))
                    .toString());
    if (table.getTableConfig().shouldDropPartitionColumns()) {
      return withPartitionColumns(
              table.getTableConfig(),
              HoodieSchemaUtils.removeMetadataFields(HoodieSchema.parse(json)))
          .toString();
    }
    return Objects.requireNonNull(
        WITHOUT_META_FIELDS.get(
            json,
            text -> HoodieSchemaUtils.removeMetadataFields(HoodieSchema.parse(text)).toString()));
  }

  /**
   * Newest first. Table services repeat the schema that they started with, so they are left out.
   */
  private static Stream<HoodieInstant> defining(
      HoodieTableMetaClient table, HoodieTimeline commits) {
    return commits
        .getReverseOrderedInstantsByCompletionTime()
        .filter(
            instant ->
                WriteOperationType.canUpdateSchema(
                    Commits.head(table, instant).getOperationType()));
  }

  static ColumnHistory history(HoodieTableMetaClient table, HoodieTimeline commits, String schema)
      throws IOException {
    // Each commit of ours names the internal schema, if the table has one.
    boolean hasNone =
        defining(table, Commits.completed(table))
            .findFirst()
            .map(instant -> Commits.head(table, instant).getExtraMetadata())
            .map(
                extra ->
                    extra.containsKey(CommitContents.OPERATION)
                        && !extra.containsKey(SerDeHelper.LATEST_SCHEMA))
            .orElse(false);
    return hasNone || commits.empty()
        ? ColumnHistory.NONE
        : SchemaFiles.read(
            table, commits.lastInstant().get().requestedTime(), schema, lastVersion(table));
  }

  private static Optional<String> lastVersion(HoodieTableMetaClient table) {
    return Commits.completed(table)
        .getReverseOrderedInstants()
        .findFirst()
        .map(instant -> Commits.head(table, instant).getExtraMetadata())
        .filter(extra -> extra.containsKey(CommitContents.OPERATION))
        .map(extra -> extra.get(SerDeHelper.LATEST_SCHEMA));
  }

  /**
   * What the newest commit of ours declares.
   *
   * @param expected whether to look for one behind other writers' commits
   */
  static Optional<Map<String, String>> declarations(
      HoodieTableMetaClient table, HoodieTimeline commits, boolean expected) {
    return defining(table, commits)
        .limit(expected ? Long.MAX_VALUE : 1)
        .map(instant -> Commits.head(table, instant).getExtraMetadata())
        .filter(extra -> extra.containsKey(StoredSettings.COLUMNS))
        .findFirst()
        .map(Declarations::among);
  }

  private static HoodieSchema withPartitionColumns(HoodieTableConfig config, HoodieSchema schema) {
    List<HoodieSchemaField> dropped = new ArrayList<>();
    for (String name : config.getPartitionFields().orElse(new String[0])) {
      if (!schema.getField(name).isPresent()) {
        HoodieSchema type =
            config
                .getTableCreateSchema()
                .flatMap(created -> created.getField(name))
                .map(HoodieSchemaField::schema)
                .orElse(HoodieSchema.createNullable(HoodieSchemaType.STRING));
        dropped.add(HoodieSchemaField.of(name, type));
      }
    }
    return dropped.isEmpty() ? schema : HoodieSchemaUtils.appendFieldsToSchema(schema, dropped);
  }
}
