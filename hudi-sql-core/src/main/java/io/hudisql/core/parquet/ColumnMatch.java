package io.hudisql.core.parquet;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** The top-level columns of a schema whose pages can be taken from a file of another layout. */
public final class ColumnMatch {
  public static final ColumnMatch NONE = new ColumnMatch();

  /** From this day on, the calendars and time zones of all writers agree. */
  private static final long FIRST_SAFE_DAY = LocalDate.of(1901, 1, 1).toEpochDay();

  private final Map<ColumnPath, Origin> origins = new LinkedHashMap<>();
  private final Set<ColumnPath> empty = new HashSet<>();
  private final Set<String> columns = new HashSet<>();

  /** Knows what the file calls each column and each field of a struct. */
  public interface Names {
    /**
     * Null if the group has no such field.
     *
     * @param path the names in the schema, without the levels that lists and maps add
     */
    @Nullable Type find(GroupType inFile, List<String> path);

    /** Whether the column is NULL in every row, since the file is older than it. */
    boolean isMissing(GroupType file, String column);
  }

  /** Where a leaf of the schema is in the file. */
  static final class Origin {
    final int index;
    final Leaf leaf;

    /** For each of the file's definition levels, the schema's. */
    final int[] levels;

    final ValueChange change;

    Origin(int index, Leaf leaf, int[] levels, ValueChange change) {
      this.change = change;
      this.index = index;
      this.leaf = leaf;
      this.levels = levels;
    }
  }

  private ColumnMatch() {}

  /**
   * Looks for each wanted column in the file.
   *
   * @param isGregorian whether the file says that its earliest dates of a type are in that calendar
   *     too
   */
  public ColumnMatch(
      ParquetMetadata footer,
      List<Type> wanted,
      Names names,
      Predicate<PrimitiveTypeName> isGregorian) {
    MessageType file = footer.getFileMetaData().getSchema();
    Search search = new Search(footer, names, isGregorian);
    for (Type column : SourceFile.isEncrypted(footer) ? Collections.<Type>emptyList() : wanted) {
      search.found.clear();
      if (column.isRepetition(Repetition.OPTIONAL) && names.isMissing(file, column.getName())) {
        columns.add(column.getName());
        Leaf.allOf(new MessageType("", column)).forEach(leaf -> empty.add(leaf.path));
      } else if (search.matchesField(column, file, new Place())) {
        columns.add(column.getName());
        origins.putAll(search.found);
      }
    }
  }

  public Set<String> columns() {
    return Collections.unmodifiableSet(columns);
  }

  /** The chunks that are copied from a row group, in the order of the schema. */
  public List<ColumnChunkMetaData> chunksIn(BlockMetaData rowGroup) {
    return origins.values().stream()
        .map(origin -> rowGroup.getColumns().get(origin.index))
        .collect(Collectors.toList());
  }

  boolean has(Leaf leaf) {
    return origins.containsKey(leaf.path) || empty.contains(leaf.path);
  }

  /** Null for a leaf that it has, if its column is missing. */
  @Nullable Origin originOf(Leaf leaf) {
    return origins.get(leaf.path);
  }

  /** A node of the schema, and the file's node that stands for it. */
  private static final class Place {
    final List<String> inSchema = new ArrayList<>();
    final List<String> inFile = new ArrayList<>();
    final List<String> fields = new ArrayList<>();
    int[] levels = {0};

    Place below(Type wanted, Type stored) {
      Place next = new Place();
      next.inSchema.addAll(inSchema);
      next.inSchema.add(wanted.getName());
      next.inFile.addAll(inFile);
      next.inFile.add(stored.getName());
      next.fields.addAll(fields);
      next.levels = Arrays.copyOf(levels, levels.length + levelOf(stored));
      next.levels[next.levels.length - 1] = levels[levels.length - 1] + levelOf(wanted);
      return next;
    }

    private static int levelOf(Type node) {
      return node.isRepetition(Repetition.REQUIRED) ? 0 : 1;
    }
  }

  private static final class Search {
    final Map<ColumnPath, Origin> found = new LinkedHashMap<>();
    private final List<BlockMetaData> rowGroups;
    private final Names names;
    private final Predicate<PrimitiveTypeName> isGregorian;
    private final List<Leaf> leaves;
    private final Map<ColumnPath, Integer> indexes = new HashMap<>();

    Search(ParquetMetadata footer, Names names, Predicate<PrimitiveTypeName> isGregorian) {
      this.rowGroups = footer.getBlocks();
      this.names = names;
      this.isGregorian = isGregorian;
      leaves = Leaf.allOf(footer.getFileMetaData().getSchema());
      for (int i = 0; i < leaves.size(); i++) {
        indexes.put(leaves.get(i).path, i);
      }
    }

    boolean matchesField(Type wanted, GroupType parent, Place above) {
      List<String> path = new ArrayList<>(above.fields);
      path.add(wanted.getName());
      Type stored = names.find(parent, path);
      if (stored == null) {
        return false;
      }
      Place place = above.below(wanted, stored);
      place.fields.add(wanted.getName());
      return matches(wanted, stored, place);
    }

    private boolean matches(Type wanted, Type stored, Place place) {
      boolean asOften =
          wanted.getRepetition() == stored.getRepetition()
              || (wanted.isRepetition(Repetition.OPTIONAL)
                  && stored.isRepetition(Repetition.REQUIRED));
      if (!asOften || wanted.isPrimitive() != stored.isPrimitive()) {
        return false;
      }
      if (wanted.isPrimitive()) {
        return matchesLeaf(wanted.asPrimitiveType(), place);
      }
      if (isCollection(wanted) || isCollection(stored)) {
        return Objects.equals(wanted.getLogicalTypeAnnotation(), stored.getLogicalTypeAnnotation())
            && matchesEntries(wanted.asGroupType().getType(0), stored.asGroupType(), place);
      }
      return wanted.asGroupType().getFields().stream()
          .allMatch(field -> matchesField(field, stored.asGroupType(), place));
    }

    private static boolean isCollection(Type group) {
      return group.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation
          || group.getLogicalTypeAnnotation() instanceof MapLogicalTypeAnnotation;
    }

    /** In a list of two levels the repeated node is the element, which its name may tell alone. */
    private boolean matchesEntries(Type wanted, GroupType collection, Place above) {
      Type stored = collection.getType(0);
      if (collection.getFieldCount() != 1
          || !stored.isRepetition(Repetition.REPEATED)
          || stored.isPrimitive()
          || stored.asGroupType().getFieldCount() != wanted.asGroupType().getFieldCount()
          || !stored.getName().matches("list|bag|key_value|map")) {
        return false;
      }
      Place entry = above.below(wanted, stored);
      for (int i = 0; i < wanted.asGroupType().getFieldCount(); i++) {
        Type wantedPart = wanted.asGroupType().getType(i);
        Type storedPart = stored.asGroupType().getType(i);
        if (!matches(wantedPart, storedPart, entry.below(wantedPart, storedPart))) {
          return false;
        }
      }
      return true;
    }

    private boolean matchesLeaf(PrimitiveType wanted, Place place) {
      int index = Objects.requireNonNull(indexes.get(pathOf(place.inFile)));
      Leaf stored = leaves.get(index);
      ValueChange change = ValueChange.between(stored.type, wanted);
      if (change == null) {
        return false;
      }
      found.put(pathOf(place.inSchema), new Origin(index, stored, place.levels, change));
      return rowGroups.stream()
          .map(rowGroup -> rowGroup.getColumns().get(index))
          .allMatch(chunk -> canBeCopied(chunk, stored.type));
    }

    private boolean canBeCopied(ColumnChunkMetaData chunk, PrimitiveType type) {
      return Compression.COMMON.contains(chunk.getCodec())
          && SourceFile.isPatchable(chunk, chunk.getCodec())
          && (isGregorian.test(type.getPrimitiveTypeName()) || !mayHoldEarlyTimes(chunk, type));
    }

    private static boolean mayHoldEarlyTimes(ColumnChunkMetaData chunk, PrimitiveType type) {
      LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
      boolean isDate = LogicalTypeAnnotation.dateType().equals(meaning);
      if (!isDate && !(meaning instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation)) {
        return type.getPrimitiveTypeName() == PrimitiveTypeName.INT96;
      }
      Statistics<?> range = chunk.getStatistics();
      if (range == null || !range.hasNonNullValue()) {
        return range == null || range.getNumNulls() != chunk.getValueCount();
      }
      return ((Number) range.genericGetMin()).longValue()
          < (isDate ? FIRST_SAFE_DAY : firstSafeTime(meaning));
    }

    private static long firstSafeTime(LogicalTypeAnnotation timestamp) {
      return ((LogicalTypeAnnotation.TimestampLogicalTypeAnnotation) timestamp).getUnit()
              == LogicalTypeAnnotation.TimeUnit.MILLIS
          ? TimeUnit.DAYS.toMillis(FIRST_SAFE_DAY)
          : TimeUnit.DAYS.toMicros(FIRST_SAFE_DAY);
    }

    private static ColumnPath pathOf(List<String> names) {
      return ColumnPath.get(names.toArray(new String[0]));
    }
  }
}
