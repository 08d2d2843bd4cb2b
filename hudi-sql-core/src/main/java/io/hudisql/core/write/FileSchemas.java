package io.hudisql.core.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.iceberg.FieldIds;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.table.TableFeatures;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.parquet.avro.HoodieAvroParquetSchemaConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** The Avro and Parquet schemas of a table's files, meta columns first. */
public final class FileSchemas {

  private static final Cache<List<Object>, FileSchemas> KNOWN =
      Caffeine.newBuilder().maximumSize(100).build();

  private final String avro;
  private final MessageType parquet;
  private final boolean partial;

  private FileSchemas(TableDefinition table, Collection<String> columns, Optional<FieldIds> ids) {
    List<String> stored = storedColumns(table);
    HoodieSchema whole = HoodieSchemaUtils.addMetadataFields(table.schema(), table.isChangelog());
    List<HoodieSchemaField> fields =
        whole.getFields().stream()
            .filter(
                field ->
                    HoodieRecord.HOODIE_META_COLUMNS_WITH_OPERATION.contains(field.name())
                        || (stored.contains(field.name()) && columns.contains(field.name())))
            .map(HoodieSchemaUtils::createNewSchemaField)
            .collect(Collectors.toList());
    HoodieSchema schema =
        HoodieSchema.createRecord(whole.getName(), whole.getNamespace().orElse(null), null, fields);
    Configuration conf = new Configuration(false);
    conf.setBoolean("parquet.avro.write-old-list-structure", false);
    avro = schema.toString();
    MessageType converted =
        HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(conf).convert(schema);
    MessageType ordered =
        TableFeatures.hasVariants(table)
            ? new MessageType(converted.getName(), withValuesFirst(converted))
            : converted;
    parquet = ids.map(known -> known.addedTo(ordered)).orElse(ordered);
    partial = !columns.containsAll(stored);
  }

  /**
   * A VARIANT's two parts may stand in any order, but Spark 4.0's row reader takes the first for
   * the value. Hudi reorders them for it only at the top level, and without schema on read.
   */
  private static List<Type> withValuesFirst(GroupType group) {
    if (group.getFieldCount() == 2
        && group.containsField("value")
        && group.containsField("metadata")
        && group.getFields().stream()
            .allMatch(part -> part.isRepetition(Type.Repetition.REQUIRED))) {
      return Arrays.asList(group.getType("value"), group.getType("metadata"));
    }
    return group.getFields().stream()
        .map(
            field ->
                field.isPrimitive()
                    ? field
                    : field.asGroupType().withNewFields(withValuesFirst(field.asGroupType())))
        .collect(Collectors.toList());
  }

  public static FileSchemas whole(TableDefinition table) {
    return of(table, storedColumns(table));
  }

  /** The meta columns and {@code columns}, in the table's order. */
  public static FileSchemas of(TableDefinition table, Collection<String> columns) {
    Optional<FieldIds> ids =
        table.showsIceberg() ? Optional.of(FieldIds.of(table)) : Optional.empty();
    List<Object> key =
        Arrays.asList(
            table.schemaJson(),
            storedColumns(table),
            new HashSet<>(columns),
            table.isChangelog(),
            ids);
    return Objects.requireNonNull(KNOWN.get(key, unused -> new FileSchemas(table, columns, ids)));
  }

  /** The table's columns, less the partition columns if it keeps those only in paths. */
  public static List<String> storedColumns(TableDefinition table) {
    List<String> columns =
        table.schema().getFields().stream()
            .map(HoodieSchemaField::name)
            .collect(Collectors.toList());
    if (table.config().shouldDropPartitionColumns()) {
      columns.removeAll(table.partitionFields());
    }
    return columns;
  }

  /** The schema as a commit states it: that of the files, without meta columns. */
  public static String committed(TableDefinition table) {
    return table.config().shouldDropPartitionColumns()
        ? HoodieSchemaUtils.removeMetadataFields(HoodieSchema.parse(whole(table).avro)).toString()
        : table.schemaJson();
  }

  String avro() {
    return avro;
  }

  public MessageType parquet() {
    return parquet;
  }

  boolean isPartial() {
    return partial;
  }
}
