package io.hudisql.core.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.StoragePath;

/** A table's {@code .hoodie} folder. Paths are relative to it. */
public final class MetaFolder {
  private final HoodieTableMetaClient table;

  public MetaFolder(HoodieTableMetaClient table) {
    this.table = table;
  }

  /** The names in a folder; none if it is missing. */
  public List<String> list(String folder) throws IOException {
    return Storage.list(table.getStorage(), path(folder)).stream()
        .map(entry -> entry.getPath().getName())
        .collect(Collectors.toList());
  }

  public InputStream open(String file) throws IOException {
    return table.getStorage().open(path(file));
  }

  /** Creates a file that appears whole or not at all. */
  public void publish(String file, byte[] content) throws IOException {
    Storage.publish(table.getStorage(), path(file), content);
  }

  /** Writes entries of {@code hoodie.properties}, where Hudi's own jobs find them. */
  public void setProperties(Map<String, String> entries) {
    Properties changed = new Properties();
    entries.forEach(changed::setProperty);
    HoodieTableConfig.update(table.getStorage(), table.getMetaPath(), changed);
  }

  public StoragePath path(String relative) {
    return new StoragePath(table.getMetaPath(), relative);
  }
}
