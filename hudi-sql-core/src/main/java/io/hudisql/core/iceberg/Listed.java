package io.hudisql.core.iceberg;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A file as a manifest lists it. */
final class Listed {
  final ContentFile<?> file;

  /** The number of the version that added it. */
  final long sequence;

  final String group;
  final String name;

  Listed(String location, ContentFile<?> file, long sequence) {
    this.file = file;
    this.sequence = sequence;
    String path = file.path().toString();
    group = Sidecars.groupOf(path.substring(location.length() + 1));
    name = path.substring(path.lastIndexOf('/') + 1);
  }

  boolean isDeletes() {
    return file.content() != FileContent.DATA;
  }

  /** Whether a group's files give the rows of the slice whose files have these names. */
  static boolean show(List<Listed> files, List<String> slice) {
    return files.stream()
        .filter(listed -> Sidecars.isOne(listed.name))
        .max(Comparator.comparingLong(listed -> listed.sequence))
        .map(newest -> Sidecars.stampOf(newest.name).equals(Sidecars.stamp(slice)))
        .orElseGet(
            () ->
                files.stream()
                    .map(listed -> listed.name)
                    .collect(Collectors.toList())
                    .equals(slice));
  }

  /**
   * A group's files once a version has taken in a task's report. Nothing if that counted on other
   * files than the group has.
   */
  static Optional<List<Listed>> after(
      List<Listed> before, ShownGroup shown, IcebergLayout layout, long sequence) {
    List<Listed> files =
        new ArrayList<>(shown.follows.isEmpty() ? Collections.emptyList() : before);
    Set<Optional<List<@Nullable Object>>> partitions = new HashSet<>();
    shown.files.stream()
        .filter(file -> file.target == null)
        .forEach(file -> partitions.add(layout.partitionOf(shown.partition, file)));
    // Deletes apply only within a partition value, so all files of a group have the same.
    Optional<List<@Nullable Object>> partition =
        partitions.size() == 1 ? partitions.iterator().next() : Optional.empty();
    if (!shown.follows.isEmpty()) {
      if (!show(before, shown.follows)
          || before.stream()
              .anyMatch(each -> Sidecars.isOne(each.name) && !Sidecars.isOfOneLog(each.name))) {
        return Optional.empty();
      }
      partition = before.get(0).partition(layout);
      if (partition.isPresent() && !Collections.singleton(partition).containsAll(partitions)) {
        return Optional.empty();
      }
    }
    for (ShownFile file : shown.files) {
      ContentFile<?> described = describe(layout, shown.partition, partition, file);
      files.add(new Listed(layout.table.location(), described, sequence));
    }
    return Optional.of(files);
  }

  private Optional<List<@Nullable Object>> partition(IcebergLayout layout) {
    if (file.specId() != layout.spec.specId()) {
      return Optional.empty();
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < layout.spec.fields().size(); i++) {
      Object value = file.partition().get(i, Object.class);
      values.add(value instanceof CharSequence ? value.toString() : value);
    }
    return Optional.of(values);
  }

  private static ContentFile<?> describe(
      IcebergLayout layout,
      String folder,
      Optional<List<@Nullable Object>> values,
      ShownFile file) {
    PartitionSpec spec = values.isPresent() ? layout.spec : layout.unpartitioned;
    StructLike partition = GenericRecord.create(spec.partitionType());
    values.ifPresent(
        all -> IntStream.range(0, all.size()).forEach(i -> partition.set(i, all.get(i))));
    String location = layout.table.location() + "/";
    String path = location + Sidecars.relativePath(folder, file.name);
    if (file.target == null) {
      return DataFiles.builder(spec)
          .withPath(path)
          .withFormat(FileFormat.PARQUET)
          .withPartition(partition)
          .withFileSizeInBytes(file.bytes)
          .withSplitOffsets(file.splits)
          .withMetrics(metricsOf(layout, file))
          .build();
    }
    // By these bounds, readers open it for that one file only.
    Map<Integer, ByteBuffer> target =
        Collections.singletonMap(
            MetadataColumns.DELETE_FILE_PATH.fieldId(),
            Conversions.toByteBuffer(
                MetadataColumns.DELETE_FILE_PATH.type(),
                location + Sidecars.relativePath(folder, file.target)));
    return FileMetadata.deleteFileBuilder(spec)
        .ofPositionDeletes()
        .withPath(path)
        .withFormat(FileFormat.PARQUET)
        .withPartition(partition)
        .withFileSizeInBytes(file.bytes)
        .withMetrics(new Metrics(file.rows, null, null, null, null, target, target))
        .build();
  }

  private static Metrics metricsOf(IcebergLayout layout, ShownFile file) {
    Map<Integer, Long> sizes = new TreeMap<>();
    Map<Integer, Long> values = new TreeMap<>();
    Map<Integer, Long> nulls = new TreeMap<>();
    Map<Integer, ByteBuffer> lower = new TreeMap<>();
    Map<Integer, ByteBuffer> upper = new TreeMap<>();
    for (int id : layout.measured) {
      ColumnFacts column = file.columns.get(id);
      if (column != null) {
        sizes.put(id, column.bytes);
        values.put(id, column.values);
        Optional.ofNullable(column.nulls).ifPresent(count -> nulls.put(id, count));
        Type type = layout.schema.findType(id);
        List<Object> bounds = column.bounds(type);
        if (!bounds.isEmpty()) {
          lower.put(id, Conversions.toByteBuffer(type, bounds.get(0)));
          upper.put(id, Conversions.toByteBuffer(type, bounds.get(1)));
        }
      }
    }
    return new Metrics(file.rows, sizes, values, nulls, null, lower, upper);
  }
}
