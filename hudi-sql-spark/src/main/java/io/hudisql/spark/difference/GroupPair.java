package io.hudisql.spark.difference;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.snapshot.Slice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.jspecify.annotations.Nullable;

/** A file group at two versions, of which one may lack it. */
final class GroupPair implements Serializable {
  private static final long serialVersionUID = 1L;

  final @Nullable Slice earlier;
  final @Nullable Slice later;

  private GroupPair(@Nullable Slice earlier, @Nullable Slice later) {
    this.earlier = earlier;
    this.later = later;
  }

  static List<GroupPair> of(Optional<Snapshot> from, Snapshot to, Set<HoodieFileGroupId> groups) {
    return of(
        from.map(version -> version.slicesOf(groups)).orElse(Collections.emptyList()),
        to.slicesOf(groups));
  }

  static List<GroupPair> of(List<Slice> earlier, List<Slice> later) {
    List<GroupPair> pairs = new ArrayList<>();
    Map<HoodieFileGroupId, Slice> unpaired = new LinkedHashMap<>();
    earlier.forEach(slice -> unpaired.put(slice.group(), slice));
    later.forEach(slice -> pairs.add(new GroupPair(unpaired.remove(slice.group()), slice)));
    unpaired.values().forEach(slice -> pairs.add(new GroupPair(slice, null)));
    return pairs;
  }

  /** One or two, the earlier first. */
  List<Slice> slices() {
    return Stream.of(earlier, later).filter(Objects::nonNull).collect(Collectors.toList());
  }

  long bytes() {
    return slices().stream().mapToLong(Slice::bytes).sum();
  }
}
