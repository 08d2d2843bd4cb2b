package io.hudisql.spark2.table;

import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.FixedProperties;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;

/** A table as Hudi 0.11 defines it. */
public final class Hudi0Definition extends Definition {
  private static final long serialVersionUID = 1L;

  /** How an upsert meets a stored row. Hudi 0.11 says it by the payload class. */
  public enum MergeMode {
    COMMIT_TIME_ORDERING,
    EVENT_TIME_ORDERING,
    CUSTOM
  }

  public Hudi0Definition(
      String name,
      String location,
      HoodieTableConfig config,
      String schemaJson,
      Settings settings) {
    super(name, location, config, schemaJson, settings);
  }

  public static Hudi0Definition from(Definition definition) {
    return (Hudi0Definition) definition;
  }

  public Path folder(String partition) {
    return FSUtils.getPartitionPath(location, partition);
  }

  /** The Avro schema, without meta columns. */
  public Schema schema() {
    return new Schema.Parser().parse(schemaJson);
  }

  @Override
  public boolean hasColumnsOf(Definition definition) {
    Hudi0Definition other = from(definition);
    return (schemaJson.equals(other.schemaJson) || schema().equals(other.schema()))
        && settings.declarations().equals(other.settings.declarations());
  }

  @Override
  public boolean continues(Definition earlier) {
    return hasSchemaHistory() == from(earlier).hasSchemaHistory();
  }

  boolean hasSchemaHistory() {
    return settings.flag(FixedProperties.SCHEMA_ON_READ, false);
  }

  @Override
  public List<String> keyFields() {
    return fields(HoodieTableConfig.RECORDKEY_FIELDS);
  }

  @Override
  public boolean hasComplexKeyGenerator() {
    return String.valueOf(config.getKeyGeneratorClassName())
        .matches(".*\\.(Complex(Avro)?|Sql)KeyGenerator");
  }

  @Override
  public List<String> partitionFields() {
    // A custom key generator writes a kind after each.
    return fields(HoodieTableConfig.PARTITION_FIELDS).stream()
        .map(field -> field.split(":", -1)[0])
        .collect(Collectors.toList());
  }

  @Override
  public List<String> orderingFields() {
    return keyed() ? fields(HoodieTableConfig.PRECOMBINE_FIELD) : Collections.emptyList();
  }

  private List<String> fields(ConfigProperty<String> list) {
    return TableProperties.columnList(config.getStringOrDefault(list, ""));
  }

  /**
   * Hudi's jobs record a payload only for merge-on-read, so a copy-on-write table may declare it.
   */
  public Optional<String> payloadClass() {
    return mergeOnRead()
        ? Optional.of(config.getPayloadClass())
        : settings.text(TableProperties.PAYLOAD_CLASS);
  }

  @Override
  public MergeMode mergeMode() {
    String payload = payloadClass().orElse(DefaultHoodieRecordPayload.class.getName());
    if (payload.equals(DefaultHoodieRecordPayload.class.getName())) {
      return orderingFields().isEmpty()
          ? MergeMode.COMMIT_TIME_ORDERING
          : MergeMode.EVENT_TIME_ORDERING;
    }
    return payload.equals(OverwriteWithLatestAvroPayload.class.getName())
        ? MergeMode.COMMIT_TIME_ORDERING
        : MergeMode.CUSTOM;
  }

  @Override
  public boolean hasOwnMerger() {
    return keyed() && mergeMode() == MergeMode.CUSTOM;
  }

  @Override
  public boolean allowsLogs() {
    // Readers would put a log record through the table's own payload, though its values are final.
    return mergeOnRead() && mergeMode() != MergeMode.CUSTOM;
  }
}
