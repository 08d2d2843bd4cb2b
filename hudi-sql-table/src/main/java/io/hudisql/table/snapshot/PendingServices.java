package io.hudisql.table.snapshot;

import io.hudisql.table.library.Libraries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.ClusteringUtils;
import org.apache.hudi.common.util.CompactionUtils;

/** The file groups that a planned compaction or clustering is going to rewrite. */
public final class PendingServices {
  private final Map<HoodieFileGroupId, String> compactions = new HashMap<>();
  private final Map<HoodieFileGroupId, String> clusterings = new HashMap<>();

  public PendingServices(HoodieTableMetaClient table) {
    if (!table.getActiveTimeline().filterInflightsAndRequested().empty()) {
      CompactionUtils.getAllPendingCompactionOperations(table)
          .forEach((group, plan) -> compactions.put(group, plan.getLeft()));
      ClusteringUtils.getAllFileGroupsInPendingClusteringPlans(table)
          .forEach((group, instant) -> clusterings.put(group, Libraries.IN_USE.timeOf(instant)));
    }
  }

  /** Each group with the instant of its compaction. */
  public Map<HoodieFileGroupId, String> compactions() {
    return compactions;
  }

  public Map<HoodieFileGroupId, String> clusterings() {
    return clusterings;
  }

  public Set<HoodieFileGroupId> groups() {
    Set<HoodieFileGroupId> groups = new HashSet<>(compactions.keySet());
    groups.addAll(clusterings.keySet());
    return groups;
  }
}
