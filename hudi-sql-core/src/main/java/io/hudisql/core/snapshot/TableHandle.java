package io.hudisql.core.snapshot;

import io.hudisql.core.storage.MetaFiles;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** Where a table is, what it is called, and the settings that its entry and its user add. */
public final class TableHandle {
  private final String name;
  private final String location;
  private final Configuration conf;
  private final Map<String, String> catalogSettings;
  private final Map<String, String> sessionSettings;
  private final Map<String, String> options;

  public TableHandle(
      String name,
      String location,
      Configuration conf,
      Map<String, String> catalogSettings,
      Map<String, String> sessionSettings) {
    this.name = name;
    this.location = location;
    this.conf = conf;
    this.catalogSettings = catalogSettings;
    this.sessionSettings = sessionSettings;
    this.options = Collections.emptyMap();
  }

  private TableHandle(
      TableHandle table,
      Configuration conf,
      Map<String, String> sessionSettings,
      Map<String, String> options) {
    this.name = table.name;
    this.location = table.location;
    this.conf = conf;
    this.catalogSettings = table.catalogSettings;
    this.sessionSettings = sessionSettings;
    this.options = options;
  }

  public TableHandle inSession(Configuration newConf, Map<String, String> newSessionSettings) {
    return new TableHandle(this, newConf, newSessionSettings, options);
  }

  /** With the settings of one write, which win over those of any session. */
  public TableHandle withOptions(Map<String, String> newOptions) {
    return new TableHandle(this, conf, sessionSettings, newOptions);
  }

  public String name() {
    return name;
  }

  public String location() {
    return location;
  }

  public Configuration conf() {
    return conf;
  }

  public FileSystem files() throws IOException {
    return new Path(location).getFileSystem(conf);
  }

  public Path metaFolder() {
    return new Path(location, HoodieTableMetaClient.METAFOLDER_NAME);
  }

  public boolean exists() throws IOException {
    FileSystem files = files();
    return files.exists(new Path(metaFolder(), HoodieTableConfig.HOODIE_PROPERTIES_FILE))
        || files.exists(new Path(metaFolder(), HoodieTableConfig.HOODIE_PROPERTIES_FILE_BACKUP));
  }

  /** A client with the timeline as it is now. */
  public HoodieTableMetaClient open() {
    return Snapshots.open(this);
  }

  public Snapshot latest() {
    return Snapshots.latest(this);
  }

  /** As this process last saw or left the table, which takes no request if it remembers. */
  public Snapshot recent() {
    return Snapshots.recent(this);
  }

  /** The latest, without a second look if the last was too recent for any write to follow it. */
  public Snapshot current() {
    return MetaFiles.wasJustSeen(new Path(location)) ? recent() : latest();
  }

  /** The {@link #recent} one if the timeline is still the same, and otherwise the latest. */
  public Snapshot confirmed() {
    return Snapshots.confirmed(this);
  }

  /** What holds for the table in every session. */
  Map<String, String> tableSettings(HoodieTableMetaClient table, Map<String, String> stored) {
    Map<String, String> settings = new HashMap<>(table.getTableConfig().propsMap());
    settings.putAll(catalogSettings);
    settings.putAll(stored);
    return settings;
  }

  public Map<String, String> userSettings() {
    Map<String, String> settings = new HashMap<>(sessionSettings);
    settings.putAll(options);
    return settings;
  }
}
