package io.hudisql.core.iceberg;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The files by which Iceberg's readers get the rows of one file group. */
public final class ShownGroup implements Serializable {
  private static final long serialVersionUID = 1L;

  final String partition;
  final String fileId;
  final List<ShownFile> files;

  /** The names of a slice's files, if these come on top of what shows it. */
  final List<String> follows;

  /** In place of whatever showed the group. */
  public ShownGroup(String partition, String fileId, List<ShownFile> files) {
    this(partition, fileId, files, Collections.emptyList());
  }

  /** For a new log of the slice that has these files, each of whose logs has its own sidecars. */
  public ShownGroup(String partition, String fileId, List<ShownFile> files, List<String> follows) {
    this.partition = partition;
    this.fileId = fileId;
    this.files = new ArrayList<>(files);
    this.follows = new ArrayList<>(follows);
    this.files.removeIf(file -> file.rows == 0);
  }

  /** Sorts the groups of a partition together. */
  static String key(String partition, String fileId) {
    return partition + "/" + fileId;
  }

  String key() {
    return key(partition, fileId);
  }
}
