package io.hudisql.core.iceberg;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.hudisql.table.storage.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.iceberg.ManifestFile;

/**
 * The manifests of one version. The file groups are sorted and cut into ranges, and each range has
 * manifests of its own. So a commit reads and writes only those of the groups that it changes.
 */
final class Manifests {
  static final Manifests NONE = new Manifests(new TreeMap<>());

  private static final int MOST_GROUPS_IN_RANGE = 128;
  private static final Cache<String, List<Listed>> CONTENTS =
      Caffeine.newBuilder()
          .maximumWeight(20_000)
          .weigher((String path, List<Listed> files) -> files.size())
          .softValues()
          .build();

  /** By the first group of each range. */
  final NavigableMap<String, List<ManifestFile>> ranges;

  Manifests(NavigableMap<String, List<ManifestFile>> ranges) {
    this.ranges = ranges;
  }

  List<ManifestFile> all() {
    return ranges.values().stream().flatMap(List::stream).collect(Collectors.toList());
  }

  private String rangeOf(String group) {
    String start = ranges.floorKey(group);
    return start != null ? start : ranges.isEmpty() ? "" : ranges.firstKey();
  }

  private List<ManifestFile> in(String range) {
    return ranges.getOrDefault(range, Collections.emptyList());
  }

  /** The files of these groups, and of all others in their ranges. */
  Map<String, List<Listed>> around(Collection<String> groups, IcebergFolder folder)
      throws IOException {
    Set<String> wanted = groups.stream().map(this::rangeOf).collect(Collectors.toSet());
    return byGroup(
        wanted.stream().flatMap(range -> in(range).stream()).collect(Collectors.toList()), folder);
  }

  /** Without their statistics, which for a whole table might not fit into memory. */
  Map<String, List<Listed>> everyGroup(IcebergFolder folder) throws IOException {
    return byGroup(Requests.map(all(), manifest -> ManifestBytes.filesIn(manifest, folder, false)));
  }

  private static Map<String, List<Listed>> byGroup(
      List<ManifestFile> manifests, IcebergFolder folder) throws IOException {
    return byGroup(Requests.map(manifests, manifest -> read(manifest, folder)));
  }

  private static Map<String, List<Listed>> byGroup(List<List<Listed>> contents) {
    Map<String, List<Listed>> groups = new TreeMap<>();
    for (List<Listed> files : contents) {
      files.forEach(file -> groups.computeIfAbsent(file.group, key -> new ArrayList<>()).add(file));
    }
    return groups;
  }

  private static List<Listed> read(ManifestFile manifest, IcebergFolder folder) throws IOException {
    List<Listed> files = CONTENTS.getIfPresent(manifest.path());
    if (files == null) {
      files = ManifestBytes.filesIn(manifest, folder, true);
      CONTENTS.put(manifest.path(), files);
    }
    return files;
  }

  /** The manifests once these groups have these files. The new ones go to {@code out}. */
  Manifests with(Map<String, List<Listed>> changed, IcebergFolder folder, ManifestBytes out)
      throws IOException {
    NavigableMap<String, List<ManifestFile>> next = new TreeMap<>(ranges);
    Map<String, List<String>> touched =
        changed.keySet().stream().collect(Collectors.groupingBy(this::rangeOf));
    touched.keySet().forEach(next::remove);
    for (Map.Entry<String, List<String>> range : touched.entrySet()) {
      Map<Set<String>, ManifestFile> unchanged = new HashMap<>();
      for (ManifestFile manifest : in(range.getKey())) {
        unchanged.put(identityOf(read(manifest, folder)), manifest);
      }
      Map<String, List<Listed>> groups = byGroup(in(range.getKey()), folder);
      range.getValue().forEach(group -> groups.put(group, changed.get(group)));
      groups.values().removeIf(List::isEmpty);
      for (List<List<Listed>> part : cut(new ArrayList<>(groups.values()))) {
        List<ManifestFile> manifests = new ArrayList<>();
        for (List<Listed> files : byKind(part)) {
          ManifestFile manifest = unchanged.get(identityOf(files));
          if (manifest == null) {
            manifest = out.add(files);
            CONTENTS.put(manifest.path(), files);
          }
          manifests.add(manifest);
        }
        next.put(part.get(0).get(0).group, manifests);
      }
    }
    return new Manifests(next);
  }

  private static Set<String> identityOf(List<Listed> files) {
    return files.stream()
        .map(listed -> listed.sequence + " " + listed.file.path())
        .collect(Collectors.toSet());
  }

  /** Into parts of one size, so that each has room to grow. */
  private static <T> List<List<T>> cut(List<T> groups) {
    int parts = 1 + groups.size() / MOST_GROUPS_IN_RANGE;
    return groups.isEmpty()
        ? Collections.emptyList()
        : CollectionUtils.batches(groups, (groups.size() + parts - 1) / parts);
  }

  /** A manifest has rows or deletes, of one partition spec. */
  private static Collection<List<Listed>> byKind(List<List<Listed>> groups) {
    return groups.stream()
        .flatMap(List::stream)
        .collect(Collectors.groupingBy(listed -> listed.isDeletes() + " " + listed.file.specId()))
        .values();
  }
}
