package io.hudisql.core.snapshot;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.error.ErrorClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/** Finds a table's Avro schema, which each commit carries. */
final class TableSchemas {
  private static final Cache<String, String> WITHOUT_META_FIELDS =
      Caffeine.newBuilder().maximumSize(200).build();

  private TableSchemas() {}

  static String at(HoodieTableMetaClient table, HoodieTimeline commits) {
    // Table services repeat the schema that they started with, which may be outdated by now.
    Optional<String> committed =
        commits
            .getReverseOrderedInstantsByCompletionTime()
            .map(instant -> Commits.read(table, instant))
            .filter(commit -> WriteOperationType.canUpdateSchema(commit.getOperationType()))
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
