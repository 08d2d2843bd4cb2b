package io.hudisql.core.commit;

import io.hudisql.core.iceberg.IcebergSweep;
import io.hudisql.core.snapshot.Commits;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.timeline.Instants;
import io.hudisql.table.definition.Succession;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.snapshot.CommitContents;
import java.io.IOException;
import java.time.ZoneId;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * Hudi knows no successors, and would serve a replaced table's last rows as current. So its folder
 * gets one more commit, with a sentence in place of the schema: Hudi's readers and writers fail on
 * it, while ours take the schema of the commit before. Iceberg's readers find no table there any
 * more.
 */
public final class ClosingNotice {
  private static final String NOTICE = "This_table_was_replaced_Use_its_name_in_the_catalog";

  private ClosingNotice() {}

  /** Posts it on a replaced table, unless it is there. The caller holds the lock. */
  public static void post(Snapshot replaced) throws IOException {
    if (replaced.definition().showsIceberg()) {
      new IcebergSweep(replaced.handle(), Transactions.lockOf(replaced)).removeAll();
    }
    HoodieTableMetaClient table = replaced.metaClient();
    HoodieInstant last = replaced.commits().lastInstant().get();
    HoodieCommitMetadata before = Commits.read(table, last);
    if (NOTICE.equals(before.getMetadata(HoodieCommitMetadata.SCHEMA_KEY))) {
      return;
    }
    HoodieCommitMetadata notice = new HoodieCommitMetadata();
    notice.setOperationType(WriteOperationType.ALTER_SCHEMA);
    before.getExtraMetadata().forEach(notice::addMetadata);
    notice.addMetadata(CommitContents.OPERATION, Succession.GIVE_WAY);
    notice.addMetadata(HoodieCommitMetadata.SCHEMA_KEY, NOTICE);
    ZoneId zone = Instants.zone(table.getTableConfig());
    String action = table.getCommitActionType();
    String time = Instants.nextTime(table, zone, "");
    String end = Instants.nextTime(table, zone, time);
    Entry entry =
        new Entry()
            .then(Instants.requested(table, action, time))
            .then(Instants.inflight(table, action, time, notice))
            .then(Instants.completed(table, action, time, end, notice))
            .upTo(end);
    Transactions.lockOf(replaced).append(undisturbed -> entry);
  }
}
