package io.hudisql.table.snapshot;

import java.io.Serializable;
import org.apache.hudi.common.fs.FSUtils;

/** A base file or a log file. */
public final class DataFile implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String name;
  private final long bytes;

  private final boolean mayHoldDeletes;

  public DataFile(String name, long bytes) {
    this(name, bytes, true);
  }

  public DataFile(String name, long bytes, boolean mayHoldDeletes) {
    this.name = name;
    this.bytes = bytes;
    this.mayHoldDeletes = mayHoldDeletes;
  }

  /** For a log file: false only where its commit is known to have deleted nothing in it. */
  public boolean mayHoldDeletes() {
    return mayHoldDeletes;
  }

  public String name() {
    return name;
  }

  public long bytes() {
    return bytes;
  }

  /** The instant in its name. No row of the file was written before that. */
  public String instant() {
    return FSUtils.getCommitTime(name);
  }
}
