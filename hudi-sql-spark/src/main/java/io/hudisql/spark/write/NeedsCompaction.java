package io.hudisql.spark.write;

import io.hudisql.core.commit.Compaction;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;

/** File groups whose logs must be folded in before a statement can give them new base files. */
public final class NeedsCompaction extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Set<HoodieFileGroupId> groups;

  NeedsCompaction(Set<HoodieFileGroupId> groups) {
    super(groups.size() + " file groups need a compaction");
    this.groups = groups;
  }

  public void compactWith(Compaction compaction) throws IOException {
    Set<String> partitions =
        groups.stream().map(HoodieFileGroupId::getPartitionPath).collect(Collectors.toSet());
    compaction.compact(partitions::contains, slice -> groups.contains(slice.group()));
  }
}
