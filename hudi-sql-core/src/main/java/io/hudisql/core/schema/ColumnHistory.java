package io.hudisql.core.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.Type;
import org.apache.hudi.internal.schema.Types.Field;
import org.apache.hudi.internal.schema.Types.RecordType;
import org.apache.hudi.internal.schema.convert.InternalSchemaConverter;
import org.apache.hudi.internal.schema.utils.SerDeHelper;

/**
 * The internal schemas that a table has had, by the instant from which each held. A file has the
 * columns of the one in force at the instant that wrote it. A table has none until a column is
 * renamed, dropped or given another type; till then names are identities.
 */
public final class ColumnHistory implements Serializable {
  public static final ColumnHistory NONE =
      new ColumnHistory(new TreeMap<>(), InternalSchema.getEmptyInternalSchema());

  private static final long serialVersionUID = 1L;
  private static final long UNCOMMITTED = Long.MAX_VALUE;

  private final NavigableMap<Long, InternalSchema> versions;
  private final InternalSchema current;
  private final Map<Long, Set<String>> changedByVersion = new ConcurrentHashMap<>();

  private ColumnHistory(NavigableMap<Long, InternalSchema> versions, InternalSchema current) {
    this.versions = versions;
    this.current = current;
  }

  /**
   * The stored history as a reader at {@code instant} sees it. A writer that ran without schema on
   * read changes only the Avro schema, so the version in force is brought in line with that.
   */
  static ColumnHistory parse(String json, String instant, HoodieSchema schema) {
    TreeMap<Long, InternalSchema> versions = SerDeHelper.parseSchemas(readable(json));
    ColumnHistory stored = new ColumnHistory(versions, inForce(versions, instant));
    InternalSchema amended = stored.numbered(schema, Lineage.BY_NAME, stored.current.schemaId());
    TreeMap<Long, InternalSchema> all = new TreeMap<>(versions);
    all.put(amended.schemaId(), amended);
    return new ColumnHistory(all, amended);
  }

  private static InternalSchema inForce(
      NavigableMap<Long, InternalSchema> versions, String instant) {
    Map.Entry<Long, InternalSchema> version = versions.floorEntry(Long.parseLong(instant));
    return (version == null ? versions.firstEntry() : version).getValue();
  }

  public boolean isEmpty() {
    return versions.isEmpty();
  }

  /** This history, or for a table without one, a first version that stands for all its files. */
  public ColumnHistory started(HoodieSchema schema) {
    if (!isEmpty()) {
      return this;
    }
    InternalSchema first = fresh(schema).setSchemaId(0);
    return new ColumnHistory(new TreeMap<>(Collections.singletonMap(0L, first)), first);
  }

  /** The history of a statement that is about to give the table this schema. */
  public ColumnHistory changedTo(HoodieSchema schema, Lineage lineage) {
    return isEmpty() ? this : new ColumnHistory(versions, numbered(schema, lineage, UNCOMMITTED));
  }

  /** What to store with a commit whose files have this history's columns. */
  ColumnHistory committedAfter(ColumnHistory latest, String instant) {
    TreeMap<Long, InternalSchema> all =
        new TreeMap<>(latest.isEmpty() ? versions : latest.versions);
    InternalSchema last = all.lastEntry().getValue();
    if (fieldsOf(last).equals(fieldsOf(current))) {
      return new ColumnHistory(all, last);
    }
    InternalSchema next =
        new InternalSchema(
            Long.parseLong(instant),
            Math.max(current.getMaxColumnId(), latest.highestId()),
            current.getRecord());
    all.put(next.schemaId(), next);
    return new ColumnHistory(all, next);
  }

  private InternalSchema numbered(HoodieSchema schema, Lineage lineage, long version) {
    ColumnIds ids = new ColumnIds(lineage, highestId());
    RecordType fields = ids.assign(fresh(schema).getRecord(), current.getRecord(), "");
    return new InternalSchema(version, ids.highest(), fields);
  }

  private int highestId() {
    return versions.values().stream()
        .mapToInt(InternalSchema::getMaxColumnId)
        .reduce(current.getMaxColumnId(), Math::max);
  }

  private static InternalSchema fresh(HoodieSchema schema) {
    return InternalSchemaConverter.convert(HoodieSchemaUtils.addMetadataFields(schema));
  }

  private static String fieldsOf(InternalSchema schema) {
    return SerDeHelper.toJson(new InternalSchema(0, 0, schema.getRecord()));
  }

  /** Whether each name means the same column in both. */
  public boolean hasColumnsOf(ColumnHistory other) {
    return this == other || ids(current).equals(ids(other.current));
  }

  private static Map<String, Integer> ids(InternalSchema schema) {
    Map<String, Integer> ids = new HashMap<>();
    schema.getAllIds().forEach(id -> ids.put(schema.findFullName(id), id));
    return ids;
  }

  public RecordType columns() {
    return current.getRecord();
  }

  /** The columns of each version, oldest first, and last those that are in force. */
  public List<RecordType> everyVersion() {
    List<RecordType> all = new ArrayList<>();
    versions.values().forEach(version -> all.add(version.getRecord()));
    all.add(columns());
    return all;
  }

  /** The columns of what this instant wrote. */
  public RecordType columnsAt(String instant) {
    return inForce(versions, instant).getRecord();
  }

  /**
   * The dotted names that have meant another column or type, or whose column had another name, at
   * some time since this instant. What a file or its statistics hold under them is not theirs.
   */
  public Set<String> changedSince(String instant) {
    return isEmpty()
        ? Collections.emptySet()
        : changedByVersion.computeIfAbsent(
            inForce(versions, instant).schemaId(), this::changedFrom);
  }

  /** Whether a reader that knows only the earlier history takes each name for the right column. */
  public boolean continues(ColumnHistory earlier) {
    return changedSince(Long.toString(Math.max(0, earlier.current.schemaId()))).isEmpty();
  }

  public Set<String> everChanged() {
    return changedSince("0");
  }

  private Set<String> changedFrom(long version) {
    Set<String> changed = new HashSet<>();
    for (InternalSchema earlier : versions.tailMap(version).values()) {
      Map<String, Integer> earlierIds = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      earlierIds.putAll(ids(earlier));
      ids(current)
          .forEach(
              (name, id) -> {
                Field was = earlier.findField(id);
                boolean same =
                    was == null
                        ? !earlierIds.containsKey(name)
                        : earlier.findFullName(id).equals(name)
                            && isSameKind(was.type(), current.findType(id));
                if (!same) {
                  changed.add(name);
                }
              });
    }
    return changed;
  }

  private static boolean isSameKind(Type earlier, Type now) {
    return now.isNestedType() ? earlier.typeId() == now.typeId() : earlier.equals(now);
  }

  String currentJson() {
    return readable(SerDeHelper.toJson(current));
  }

  String json() {
    return readable(SerDeHelper.toJson(new ArrayList<>(versions.descendingMap().values())));
  }

  /** Whether Hudi can read this internal schema back. It cannot if that has a vector. */
  boolean isStorable() {
    try {
      return isEmpty() || SerDeHelper.fromJson(currentJson()).isPresent();
    } catch (RuntimeException unreadable) {
      return false;
    }
  }

  /** Hudi writes some types' names with dashes, and reads them only with underscores. */
  private static String readable(String json) {
    return json.replaceAll("(\"(?:type|element|value)\":\"local)-(timestamp)", "$1_$2")
        .replaceAll("(\"(?:type|element|value)\":\"(?:local_)?time(?:stamp)?)-", "$1_");
  }
}
