package io.hudisql.core.table;

import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.schema.Lineage;
import io.hudisql.core.setting.Setting;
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

/** The facts about a table that planning and tasks need, fixed at one moment. */
public final class TableDefinition extends BaseDefinition {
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

  /** Whether a statement analysed against {@code other} means the same against this. */
  public boolean hasColumnsOf(TableDefinition other) {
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

  public boolean hasComplexKeyGenerator() {
    return KeyGeneratorType.isComplexKeyGenerator(config);
  }

  /** Whether a date's partition is three folders deep. */
  public boolean slashesDates() {
    return config.getSlashSeparatedDatePartitioning();
  }

  /** Whether each column that an earlier state of the table had is still the same column. */
  public boolean continues(TableDefinition earlier) {
    return history.continues(earlier.history);
  }

  public List<String> partitionFields() {
    return config.getPartitionFields().map(Arrays::asList).orElse(Collections.emptyList());
  }

  /** Without a key there is nothing to order, so a keyless table has none. */
  public List<String> orderingFields() {
    return keyed() ? config.getOrderingFields() : Collections.emptyList();
  }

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

  /** Whether a stored row is protected from a row with a lower ordering value. */
  public boolean eventTime() {
    return !orderingFields().isEmpty() && mergeMode() != RecordMergeMode.COMMIT_TIME_ORDERING;
  }

  /**
   * Whether a payload, merger, partial-update mode or delete marker decides what an upsert does.
   */
  public boolean hasOwnMerger() {
    return keyed()
        && (mergeMode() == RecordMergeMode.CUSTOM
            || config.getPartialUpdateMode().isPresent()
            || settings.text(DefaultHoodieRecordPayload.DELETE_KEY).isPresent()
            || ConfigUtils.getMergeProps(new TypedProperties(), config)
                .containsKey(DefaultHoodieRecordPayload.DELETE_KEY));
  }

  /** Whether changes may go to log files, rather than to new base files. */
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

  /** Whether Hudi's readers of this table can merge a log record that has only some columns. */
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
   * Whether changes go to logs as rows that name their operation, which is all that Flink's
   * streaming read takes a delete from. With change data capture it reads those files instead.
   */
  public boolean logsOperations() {
    return isChangelog() && keyed() && allowsLogs() && !hasRowIndex() && !config.isCDCEnabled();
  }

  /** The partitions of the metadata table, those being built included. */
  public Set<String> indexes() {
    return Collections.unmodifiableSet(indexes);
  }

  /** Whether some index holds an entry for each row, rather than for each file. */
  public boolean hasRowIndex() {
    return indexes.stream()
        .anyMatch(
            index -> index.equals(IndexNames.RECORD) || index.startsWith(IndexNames.SECONDARY));
  }
}
