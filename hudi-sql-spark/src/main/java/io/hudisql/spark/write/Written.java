package io.hudisql.spark.write;

import io.hudisql.core.write.WrittenFile;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieFileGroupId;

/** What came of writing changes. The files may be committed only if no group was blocked. */
public final class Written implements Serializable {
  private static final long serialVersionUID = 1L;

  private final List<WrittenFile> files;
  private final Set<HoodieFileGroupId> blocked;

  Written(List<WrittenFile> files, Set<HoodieFileGroupId> blocked) {
    this.files = files;
    this.blocked = blocked;
  }

  static Written sum(List<Written> tasks) {
    return new Written(
        tasks.stream().flatMap(task -> task.files.stream()).collect(Collectors.toList()),
        tasks.stream().flatMap(task -> task.blocked.stream()).collect(Collectors.toSet()));
  }

  public List<WrittenFile> files() {
    return files;
  }

  /** The groups that cannot take their changes until they have been compacted. */
  public Set<HoodieFileGroupId> blocked() {
    return blocked;
  }
}
