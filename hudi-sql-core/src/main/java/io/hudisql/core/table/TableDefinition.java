package io.hudisql.core.table;

import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.schema.Lineage;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.Setting;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.keygen.constant.KeyGeneratorType;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** A table as Hudi 1.x defines it. */
public final class TableDefinition extends Definition {
  private static final long serialVersionUID = 1L;

  private final Set<String> indexes;
  private final ColumnHistory history;
  private transient @Nullable TableDefinition predecessor;
  private transient @Nullable HoodieSchema schema;

  public TableDefinition(
      String name,
      String location,
      HoodieTableConfig config,
      String schemaJson,
      ColumnHistory history,
      Settings settings) {
    super(name, location, config, schemaJson, settings);
    this.history = history;
    this.indexes = new HashSet<>(config.getMetadataPartitions());
    indexes.addAll(config.getMetadataPartitionsInflight());
  }

  /** What the shared code hands back is what this module gave it. */
  public static TableDefinition from(Definition definition) {
    return (TableDefinition) definition;
  }

  /** The same table under a schema that a statement is about to give it. */
  public TableDefinition withSchema(String newSchemaJson, Settings newSettings) {
    return withSchema(
        newSchemaJson,
        history.changedTo(HoodieSchema.parse(newSchemaJson), Lineage.BY_NAME),
        newSettings);
  }

  /** The same, where columns are told apart by {@code newHistory} rather than by name. */
  public TableDefinition withSchema(
      String newSchemaJson, ColumnHistory newHistory, Settings newSettings) {
    TableDefinition next =
        new TableDefinition(name, location, config, newSchemaJson, newHistory, newSettings);
    next.predecessor = this;
    return next;
  }

  /**
   * Whether a statement has derived this definition from one with the columns of {@code stored}.
   */
  public boolean succeeds(TableDefinition stored) {
    return predecessor != null && predecessor.hasColumnsOf(stored);
  }

  public ColumnHistory history() {
    return history;
  }

  public StoragePath folder(String partition) {
    return FSUtils.constructAbsolutePath(location, partition);
  }

  /** The Avro schema, without meta columns. */
  public HoodieSchema schema() {
    if (schema == null) {
      schema = HoodieSchema.parse(schemaJson);
    }
    return schema;
  }

  @Override
  public boolean hasColumnsOf(Definition definition) {
    TableDefinition other = from(definition);
    return (schemaJson.equals(other.schemaJson) || schema().equals(other.schema()))
        && history.hasColumnsOf(other.history)
        && isChangelog() == other.isChangelog()
        && settings.declarations().equals(other.settings.declarations());
  }

  @Override
  public List<String> keyFields() {
    return config
        .getRecordKeyFields()
        .map(fields -> TableProperties.columnList(String.join(",", fields)))
        .orElse(Collections.emptyList());
  }

  @Override
  public boolean hasComplexKeyGenerator() {
    return KeyGeneratorType.isComplexKeyGenerator(config);
  }

  @Override
  public boolean slashesDates() {
    return config.getSlashSeparatedDatePartitioning();
  }

  @Override
  public boolean continues(Definition earlier) {
    return history.continues(from(earlier).history);
  }

  @Override
  public List<String> partitionFields() {
    return config.getPartitionFields().map(Arrays::asList).orElse(Collections.emptyList());
  }

  @Override
  public List<String> orderingFields() {
    return keyed() ? config.getOrderingFields() : Collections.emptyList();
  }

  @Override
  public RecordMergeMode mergeMode() {
    if (version() >= 8) {
      return config.getRecordMergeMode();
    }
    return HoodieTableConfig.inferMergingConfigsForPreV9Table(
            null,
            config.getPayloadClass(),
            null,
            config.getOrderingFieldsStr().orElse(null),
            config.getTableVersion())
        .getLeft();
  }

  @Override
  public boolean hasOwnMerger() {
    return keyed()
        && (mergeMode() == RecordMergeMode.CUSTOM
            || config.getPartialUpdateMode().isPresent()
            || settings.text(DefaultHoodieRecordPayload.DELETE_KEY).isPresent()
            || ConfigUtils.getMergeProps(new TypedProperties(), config)
                .containsKey(DefaultHoodieRecordPayload.DELETE_KEY));
  }

  @Override
  public boolean allowsLogs() {
    return mergeOnRead()
        && hasMetaFields()
        // Readers would put a log record through the table's merger, though its values are final.
        && !hasOwnMerger()
        // Hudi's readers skip rows of our logs when they prune by an expression index.
        && !hasExpressionIndex();
  }

  public boolean hasExpressionIndex() {
    return indexes.stream().anyMatch(index -> index.startsWith(IndexNames.EXPRESSION));
  }

  @Override
  public boolean allowsPartialLogs() {
    return allowsLogs()
        && version() >= 8
        && !config.isCDCEnabled()
        && !isChangelog()
        && history.isEmpty()
        // A writer with a global index reads log records as whole rows.
        && !settings.globalIndex()
        && !settings.flag(Setting.SCHEMA_ON_READ)
        // Hudi's incremental query and stream read a log without its base file, and need whole
        // rows.
        && settings.flag(Setting.PARTIAL_UPDATES);
  }

  /** Whether each row has a sixth meta column, which names the operation that wrote it. */
  public boolean isChangelog() {
    return hasMetaFields() && settings.flag(Setting.CHANGELOG);
  }

  /**
   * That is all that Flink's streaming read takes a delete from. With change data capture it reads
   * those files instead.
   */
  @Override
  public boolean logsOperations() {
    return isChangelog() && keyed() && allowsLogs() && !hasRowIndex() && !config.isCDCEnabled();
  }

  @Override
  public Set<String> indexes() {
    return Collections.unmodifiableSet(indexes);
  }

  @Override
  public boolean hasRowIndex() {
    return indexes.stream()
        .anyMatch(
            index -> index.equals(IndexNames.RECORD) || index.startsWith(IndexNames.SECONDARY));
  }
}
