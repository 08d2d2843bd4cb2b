package io.hudisql.table.snapshot;

import io.hudisql.table.setting.Setting;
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
public class TableAddress {
  private final String name;
  private final String location;
  private final Configuration conf;
  private final Map<String, String> catalogSettings;
  private final Map<String, String> sessionSettings;
  private final Map<String, String> options;

  public TableAddress(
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

  protected TableAddress(TableAddress same) {
    this(same, same.conf, same.sessionSettings, same.options);
  }

  private TableAddress(
      TableAddress table,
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

  public TableAddress inSession(Configuration newConf, Map<String, String> newSessionSettings) {
    return new TableAddress(this, newConf, newSessionSettings, options);
  }

  /** With the settings of one write, which win over those of any session. */
  public TableAddress withOptions(Map<String, String> newOptions) {
    return new TableAddress(this, conf, sessionSettings, newOptions);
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

  /** What holds for the table in every session. */
  public Map<String, String> tableSettings(
      HoodieTableMetaClient table, Map<String, String> stored) {
    Map<String, String> settings = new HashMap<>(table.getTableConfig().propsMap());
    settings.putAll(catalogSettings);
    // An entry may still have it after it was switched off.
    settings.remove(Setting.ICEBERG.key());
    settings.putAll(stored);
    // Unlike a session, a write is checked against the table before it may name the index.
    settings.computeIfPresent(Setting.INDEX_TYPE.key(), options::getOrDefault);
    return settings;
  }

  public Map<String, String> userSettings() {
    Map<String, String> settings = new HashMap<>(sessionSettings);
    settings.putAll(options);
    return settings;
  }
}
