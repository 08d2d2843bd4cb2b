package io.hudisql.core.iceberg;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.DataFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A table's columns and partitioning in Iceberg's terms, and which files fit them. */
public final class IcebergLayout implements Serializable {
  private static final long serialVersionUID = 1L;

  /** As many as Iceberg's own writers keep statistics for. */
  private static final int MEASURED_COLUMNS = 100;

  final TableDefinition table;
  final Schema schema;
  final PartitionSpec spec;

  /** For a group whose rows are not known to share one partition value. */
  final PartitionSpec unpartitioned;

  /** The fields whose statistics go into manifests. */
  final Set<Integer> measured = new HashSet<>();

  private final PathValues paths;
  private transient @Nullable MessageType parquet;

  /** The columns that our reader takes from a partition's path, whatever its files hold. */
  public interface PathValues extends Serializable {
    /** By field id, in Iceberg's types. */
    Map<Integer, @Nullable Object> of(String partition);
  }

  public IcebergLayout(TableDefinition table, PartitionSpec spec, PathValues paths) {
    this.table = table;
    this.schema = spec.schema();
    this.spec = spec;
    this.paths = paths;
    unpartitioned =
        spec.isPartitioned() ? PartitionSpec.builderFor(schema).withSpecId(1).build() : spec;
    measure(schema.columns());
    Stream.of(table.keyFields(), table.partitionFields(), table.clusterFields())
        .flatMap(List::stream)
        .forEach(
            name ->
                ids().of(name).filter(id -> schema.findType(id) != null).ifPresent(measured::add));
    spec.fields().forEach(field -> measured.add(field.sourceId()));
  }

  private void measure(List<Types.NestedField> fields) {
    for (Types.NestedField field : fields) {
      if (field.type().isStructType()) {
        measure(field.type().asStructType().fields());
      } else if (field.type().isPrimitiveType() && measured.size() < MEASURED_COLUMNS) {
        measured.add(field.fieldId());
      }
    }
  }

  FieldIds ids() {
    return FieldIds.of(table);
  }

  /** The schema of a sidecar that is written row by row. */
  public MessageType parquet() {
    if (parquet == null) {
      parquet = FileTypes.of(schema.columns());
    }
    return parquet;
  }

  /** Whether a file of this schema, which has ids, gives Iceberg's readers the right values. */
  public boolean fits(MessageType file) {
    return FileTypes.holdsFields(file, parquet());
  }

  /** Describes a base file, unless Iceberg's readers would get other rows from it than ours do. */
  public Optional<ShownFile> share(String partition, DataFile base, ParquetMetadata footer) {
    MessageType stored = footer.getFileMetaData().getSchema();
    MessageType meant = ids().meantBy(stored, base.instant());
    List<Integer> ids = FileTypes.idsIn(meant);
    if (ids.contains(FieldIds.NONE)
        || !ids.equals(FileTypes.idsIn(ids().seenIn(stored)))
        || !fits(meant)) {
      return Optional.empty();
    }
    ShownFile file = ShownFile.ofRows(base.name(), base.bytes(), footer, meant);
    file.columns.keySet().retainAll(measured);
    return agreesWithPath(partition, file) ? Optional.of(file) : Optional.empty();
  }

  boolean agreesWithPath(ShownGroup group) {
    return group.files.stream()
        .allMatch(file -> file.target != null || agreesWithPath(group.partition, file));
  }

  /** Hudi files '' with NULL. A column that the file lacks, readers take from the manifest. */
  private boolean agreesWithPath(String partition, ShownFile file) {
    for (Map.Entry<Integer, @Nullable Object> given : paths.of(partition).entrySet()) {
      ColumnFacts column = file.columns.get(given.getKey());
      Object value = given.getValue();
      boolean agrees;
      if (column == null) {
        agrees = file.rows == 0 || !spec.getFieldsBySourceId(given.getKey()).isEmpty();
      } else if (value == null) {
        agrees = column.isAllNull();
      } else {
        agrees =
            Objects.equals(column.nulls, 0L)
                && column
                    .bounds(schema.findType(given.getKey()))
                    .equals(Arrays.asList(value, value));
      }
      if (!agrees) {
        return false;
      }
    }
    return true;
  }

  /** The partition values that all rows of the file share, if they are known to. */
  Optional<List<@Nullable Object>> partitionOf(String partition, ShownFile file) {
    Map<Integer, @Nullable Object> given = paths.of(partition);
    List<@Nullable Object> values = new ArrayList<>();
    for (PartitionField field : spec.fields()) {
      ColumnFacts column = file.columns.get(field.sourceId());
      if (field.transform().isIdentity() && given.containsKey(field.sourceId())) {
        values.add(given.get(field.sourceId()));
      } else if (column == null || column.isAllNull()) {
        values.add(null);
      } else {
        Optional<Object> shared = sharedValue(field, column);
        if (!shared.isPresent()) {
          return Optional.empty();
        }
        values.add(shared.get());
      }
    }
    return Optional.of(values);
  }

  @SuppressWarnings("unchecked") // A spec's transform takes the values of its source.
  private Optional<Object> sharedValue(PartitionField field, ColumnFacts column) {
    Type type = schema.findType(field.sourceId());
    List<Object> bounds = column.bounds(type);
    if (bounds.isEmpty() || !Objects.equals(column.nulls, 0L)) {
      return Optional.empty();
    }
    Transform<Object, Object> transform = (Transform<Object, Object>) field.transform();
    Object value = transform.bind(type).apply(bounds.get(0));
    // Iceberg's truncate wraps around below a type's least multiple.
    boolean wrapped =
        bounds.get(0) instanceof Number
            && transform.toString().startsWith("truncate")
            && ((Number) value).longValue() > ((Number) bounds.get(0)).longValue();
    return Optional.of(value)
        .filter(first -> !wrapped && first.equals(transform.bind(type).apply(bounds.get(1))));
  }

  /** Whether each file that fitted an earlier layout fits this one. */
  boolean continues(Schema earlier, NameMapping earlierNames) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(earlier.asStruct());
    Set<Integer> ids = TypeUtil.indexById(schema.asStruct()).keySet();
    return ids.stream()
            .allMatch(
                id ->
                    earlier.findType(id) == null
                        ? earlierNames.find(id) == null
                        : widens(earlier.findType(id), schema.findType(id)))
        // A file may hold no other field of the struct than one that is gone.
        && parents.keySet().stream()
            .allMatch(id -> ids.contains(id) || !ids.contains(parents.get(id)))
        && keepsNames(earlierNames.asMappedFields(), ids().mapping().asMappedFields());
  }

  private static boolean widens(Type from, Type to) {
    return (from.isNestedType() || to.isNestedType())
        ? from.typeId() == to.typeId()
        : TypeUtil.isPromotionAllowed(from, to.asPrimitiveType())
            && (from.typeId() != Type.TypeID.FLOAT || from.equals(to));
  }

  private static boolean keepsNames(@Nullable MappedFields earlier, @Nullable MappedFields now) {
    if (earlier == null || now == null) {
      return earlier == null;
    }
    for (MappedField was : earlier.fields()) {
      MappedField field = now.field(was.id());
      if (field == null
          || !field.names().containsAll(was.names())
          || !keepsNames(was.nestedMapping(), field.nestedMapping())) {
        return false;
      }
    }
    return true;
  }
}
