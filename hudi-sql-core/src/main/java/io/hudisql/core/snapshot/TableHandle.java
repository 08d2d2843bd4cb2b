package io.hudisql.core.snapshot;

import io.hudisql.table.snapshot.StoredTable;
import io.hudisql.table.snapshot.TableAddress;
import io.hudisql.table.storage.MetaFiles;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** A table, opened by Hudi 1.x. */
public final class TableHandle extends TableAddress implements StoredTable<Snapshot> {
  public TableHandle(
      String name,
      String location,
      Configuration conf,
      Map<String, String> catalogSettings,
      Map<String, String> sessionSettings) {
    super(name, location, conf, catalogSettings, sessionSettings);
  }

  public TableHandle(TableAddress address) {
    super(address);
  }

  @Override
  public TableHandle inSession(Configuration newConf, Map<String, String> newSessionSettings) {
    return new TableHandle(super.inSession(newConf, newSessionSettings));
  }

  @Override
  public TableHandle withOptions(Map<String, String> newOptions) {
    return new TableHandle(super.withOptions(newOptions));
  }

  @Override
  public HoodieTableMetaClient open() {
    return Snapshots.open(this);
  }

  @Override
  public Snapshot latest() {
    return Snapshots.latest(this);
  }

  /** As this process last saw or left the table, which takes no request if it remembers. */
  public Snapshot recent() {
    return Snapshots.recent(this);
  }

  /** The latest, without a second look if the last was too recent for any write to follow it. */
  public Snapshot current() {
    return MetaFiles.wasJustSeen(new Path(location())) ? recent() : latest();
  }

  /** The {@link #recent} one if the timeline is still the same, and otherwise the latest. */
  public Snapshot confirmed() {
    return Snapshots.confirmed(this);
  }
}
