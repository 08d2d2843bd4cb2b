package io.hudisql.core.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.table.TableDefinition;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.internal.schema.Type;
import org.apache.hudi.internal.schema.Types;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * The ids by which Iceberg knows a table's fields. Hudi's own shift until a table has a {@link
 * ColumnHistory}, so an id is a hash of the field's first name. Every writer finds the same ones,
 * and none is stored. A path is dotted, with {@code element}, {@code key} and {@code value}.
 */
public final class FieldIds {
  /** For a field that the table does not have. */
  static final int NONE = 0;

  /** Iceberg numbers partition fields from 1000, and its metadata columns from the top. */
  private static final int LEAST = 1 << 16;

  private static final int RANGE = 1 << 30;
  private static final Types.Field OPERATION =
      Types.Field.get(
          Integer.MIN_VALUE, true, HoodieRecord.OPERATION_METADATA_FIELD, Types.StringType.get());
  private static final Cache<List<Object>, FieldIds> KNOWN =
      Caffeine.newBuilder().maximumSize(100).build();

  private final ColumnHistory history;
  private final Set<Integer> used = new HashSet<>();
  private final Lifetime root = new Lifetime("", NONE);
  private final Map<String, Integer> current;
  private final NameMapping mapping;

  /** One field, through all versions of the schema. */
  private static final class Lifetime {
    final String birth;
    final int id;
    final Set<String> ownNames = new TreeSet<>();
    final Map<Integer, Lifetime> fields = new LinkedHashMap<>();
    final Map<String, Lifetime> firstOwners = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Lifetime(String birth, int id) {
      this.birth = birth;
      this.id = id;
    }
  }

  private FieldIds(ColumnHistory history) {
    this.history = history;
    List<Types.RecordType> versions = history.everyVersion();
    for (int i = 0; i < versions.size(); i++) {
      follow(root, withOperation(versions.get(i)), i == 0);
    }
    current = byPath(history.columns());
    mapping = NameMapping.of(mapped(root));
  }

  public static FieldIds of(TableDefinition table) {
    return Objects.requireNonNull(
        KNOWN.get(
            Arrays.asList(table.schemaJson(), table.history().isEmpty() ? "" : table.history()),
            key -> new FieldIds(table.history().started(table.schema()))));
  }

  private static List<Types.Field> withOperation(Types.RecordType columns) {
    List<Types.Field> fields = new ArrayList<>(columns.fields());
    fields.add(OPERATION);
    return fields;
  }

  private static List<Types.Field> within(Types.Field field) {
    return field.type().isNestedType()
        ? ((Type.NestedType) field.type()).fields()
        : Collections.emptyList();
  }

  private void follow(Lifetime parent, List<Types.Field> fields, boolean isFirstVersion) {
    for (Types.Field field : fields) {
      String birth = parent.birth + "." + (isFirstVersion ? field.name() : "#" + field.fieldId());
      Lifetime life =
          parent.fields.computeIfAbsent(field.fieldId(), id -> new Lifetime(birth, freeId(birth)));
      if (parent.firstOwners.computeIfAbsent(field.name(), name -> life) == life) {
        life.ownNames.add(field.name());
      }
      follow(life, within(field), isFirstVersion);
    }
  }

  private int freeId(String birth) {
    CRC32 hash = new CRC32();
    hash.update(birth.getBytes(StandardCharsets.UTF_8));
    int id = LEAST + (int) (hash.getValue() % RANGE);
    while (!used.add(id)) {
      id++;
    }
    return id;
  }

  private Map<String, Integer> byPath(Types.RecordType columns) {
    Map<String, Integer> ids = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    collect(root, withOperation(columns), "", ids);
    return ids;
  }

  private static void collect(
      Lifetime parent, List<Types.Field> fields, String prefix, Map<String, Integer> ids) {
    for (Types.Field field : fields) {
      Lifetime life = Objects.requireNonNull(parent.fields.get(field.fieldId()));
      ids.putIfAbsent(prefix + field.name(), life.id);
      collect(life, within(field), prefix + field.name() + ".", ids);
    }
  }

  /** A field that never had a name to itself gets one that no file has. */
  private static List<MappedField> mapped(Lifetime parent) {
    return parent.fields.values().stream()
        .map(
            life ->
                MappedField.of(
                    life.id,
                    life.ownNames.isEmpty() ? Collections.singleton("#" + life.id) : life.ownNames,
                    life.fields.isEmpty() ? null : MappedFields.of(mapped(life))))
        .collect(Collectors.toList());
  }

  public Optional<Integer> of(String path) {
    return Optional.ofNullable(current.get(path));
  }

  /** For files without ids. A name stays with the first field that had it, as the oldest do. */
  NameMapping mapping() {
    return mapping;
  }

  /** The schema of a new file, with ids. */
  public MessageType addedTo(MessageType file) {
    return numbered(file, current::get);
  }

  /** The schema of a file that this instant wrote, with the ids of the fields that it holds. */
  MessageType meantBy(MessageType file, String instant) {
    return numbered(file, byPath(history.columnsAt(instant))::get);
  }

  /** The same with the ids that Iceberg's readers take them for. */
  MessageType seenIn(MessageType file) {
    if (file.getFields().stream().anyMatch(field -> field.getId() != null)) {
      return file;
    }
    return numbered(
        file, path -> Optional.ofNullable(mapping.find(path)).map(MappedField::id).orElse(null));
  }

  private static MessageType numbered(MessageType file, Function<String, @Nullable Integer> ids) {
    return new MessageType(file.getName(), numbered(file, "", ids).getFields());
  }

  private static GroupType numbered(
      GroupType group, String prefix, Function<String, @Nullable Integer> ids) {
    List<org.apache.parquet.schema.Type> fields = new ArrayList<>();
    for (org.apache.parquet.schema.Type field : group.getFields()) {
      String path = prefix + field.getName();
      int id = Optional.ofNullable(ids.apply(path)).orElse(NONE);
      if (field.isPrimitive()) {
        fields.add(field.withId(id));
      } else if (FileTypes.isEntries(field)) {
        fields.add(numbered(field.asGroupType(), prefix, ids));
      } else {
        fields.add(numbered(field.asGroupType(), path + ".", ids).withId(id));
      }
    }
    return group.withNewFields(fields);
  }
}
