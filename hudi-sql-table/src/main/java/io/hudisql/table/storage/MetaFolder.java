package io.hudisql.table.storage;

import io.hudisql.table.library.Libraries;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** A table's {@code .hoodie} folder. Paths are relative to it. */
public final class MetaFolder {
  private final HoodieTableMetaClient table;
  private final FileSystem files;

  public MetaFolder(HoodieTableMetaClient table) {
    this.table = table;
    this.files = Libraries.IN_USE.fileSystem(table);
  }

  /** The names in a folder; none if it is missing. */
  public List<String> list(String folder) throws IOException {
    return HadoopFiles.list(files, path(folder)).stream()
        .map(entry -> entry.getPath().getName())
        .collect(Collectors.toList());
  }

  public byte[] read(String file) throws IOException {
    return HadoopFiles.require(files, path(file));
  }

  /** Creates a file that appears whole or not at all. */
  public void publish(String file, byte[] content) throws IOException {
    HadoopFiles.publish(files, path(file), content);
  }

  /** Writes entries of {@code hoodie.properties}, where Hudi's own jobs find them. */
  public void setProperties(Map<String, String> entries) {
    Properties changed = new Properties();
    entries.forEach(changed::setProperty);
    Libraries.IN_USE.updateProperties(table, changed);
  }

  public Path path(String relative) {
    return new Path(Libraries.IN_USE.metaPath(table), relative);
  }
}
