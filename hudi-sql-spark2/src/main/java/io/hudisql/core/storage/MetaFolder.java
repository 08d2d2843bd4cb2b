package io.hudisql.core.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** A table's {@code .hoodie} folder. Paths are relative to it. */
public final class MetaFolder {
  private final HoodieTableMetaClient table;
  private final FileSystem files;

  public MetaFolder(HoodieTableMetaClient table) {
    this.table = table;
    this.files = table.getRawFs();
  }

  /** The names in a folder; none if it is missing. */
  public List<String> list(String folder) throws IOException {
    try {
      return Arrays.stream(files.listStatus(path(folder)))
          .map(entry -> entry.getPath().getName())
          .collect(Collectors.toList());
    } catch (FileNotFoundException missing) {
      return Collections.emptyList();
    }
  }

  public InputStream open(String file) throws IOException {
    return files.open(path(file));
  }

  /** Creates a file that appears whole or not at all. */
  public void publish(String file, byte[] content) throws IOException {
    Path draft = new Path(path(file).getParent(), "." + UUID.randomUUID() + ".draft");
    try (OutputStream out = files.create(draft, false)) {
      out.write(content);
    }
    if (!files.rename(draft, path(file))) {
      throw new IOException("Could not rename " + draft + " to " + path(file));
    }
  }

  /** Writes entries of {@code hoodie.properties}, where Hudi's own jobs find them. */
  public void setProperties(Map<String, String> entries) {
    Properties changed = new Properties();
    entries.forEach(changed::setProperty);
    HoodieTableConfig.update(table.getFs(), new Path(table.getMetaPath()), changed);
  }

  public Path path(String relative) {
    return new Path(table.getMetaPath(), relative);
  }
}
