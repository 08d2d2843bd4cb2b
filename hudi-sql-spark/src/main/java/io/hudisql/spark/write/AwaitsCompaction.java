package io.hudisql.spark.write;

import org.apache.hudi.common.model.HoodieFileGroupId;

/** A file group needs a new base file, which it cannot get until its planned compaction has run. */
public final class AwaitsCompaction extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final HoodieFileGroupId group;

  AwaitsCompaction(HoodieFileGroupId group) {
    super("File group " + group + " awaits a compaction");
    this.group = group;
  }

  public HoodieFileGroupId group() {
    return group;
  }
}
