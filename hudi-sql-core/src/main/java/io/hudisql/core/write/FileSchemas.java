package io.hudisql.core.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.table.TableDefinition;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.parquet.avro.HoodieAvroParquetSchemaConverter;
import org.apache.parquet.schema.MessageType;

/** The Avro and Parquet schemas of a table's files, meta columns first. */
public final class FileSchemas {

  private static final Cache<List<Object>, FileSchemas> KNOWN =
      Caffeine.newBuilder().maximumSize(100).build();

  private final String avro;
  private final MessageType parquet;
  private final boolean partial;

  private FileSchemas(TableDefinition table, Collection<String> columns) {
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
    parquet = HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(conf).convert(schema);
    partial = !columns.containsAll(stored);
  }

  public static FileSchemas whole(TableDefinition table) {
    return of(table, storedColumns(table));
  }

  /** The meta columns and {@code columns}, in the table's order. */
  public static FileSchemas of(TableDefinition table, Collection<String> columns) {
    List<Object> key =
        Arrays.asList(
            table.schemaJson(), storedColumns(table), new HashSet<>(columns), table.isChangelog());
    return Objects.requireNonNull(KNOWN.get(key, unused -> new FileSchemas(table, columns)));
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
