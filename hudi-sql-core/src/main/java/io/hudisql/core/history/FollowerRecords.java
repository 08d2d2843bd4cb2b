package io.hudisql.core.history;

import io.hudisql.table.definition.StoredSettings;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.storage.HadoopFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/**
 * The records that followers leave under a table's {@code .hoodie}. A record never changes and its
 * name is never used again, so it can be added or removed without a lock.
 */
public final class FollowerRecords {
  private static final String FORMAT = "1";
  private static final Pattern NAME =
      Pattern.compile("([\\w-]{36})\\.(\\d+)\\.(stands|begins)\\.[\\w-]+\\.properties");

  private final FileSystem files;
  private final Path folder;

  public FollowerRecords(String table, Configuration conf) throws IOException {
    folder =
        new Path(
            new Path(table, HoodieTableMetaClient.METAFOLDER_NAME),
            StoredSettings.FOLDER + "/followers");
    files = folder.getFileSystem(conf);
  }

  /** A table, and the name of its position in the one that it follows. */
  public static final class Follower {
    final String name;
    final String location;
    final String position;

    public Follower(String name, String location, String position) {
      this.name = name;
      this.location = location;
      this.position = position;
    }

    private String id() {
      return UUID.nameUUIDFromBytes((location + "\n" + position).getBytes(StandardCharsets.UTF_8))
          .toString();
    }
  }

  /** What a record's name says. */
  public static final class Entry {
    final String followerId;
    final String version;

    /** Whether the follower was only about to read for the first time. */
    final boolean begins;

    final Instant written;
    private final Path path;

    private Entry(String followerId, String version, boolean begins, Instant written, Path path) {
      this.followerId = followerId;
      this.version = version;
      this.begins = begins;
      this.written = written;
      this.path = path;
    }

    public boolean standsOn(String wanted) {
      return !begins && version.equals(wanted);
    }
  }

  List<Entry> all() throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (FileStatus file : HadoopFiles.list(files, folder)) {
      Matcher name = NAME.matcher(file.getPath().getName());
      if (name.matches()) {
        entries.add(
            new Entry(
                name.group(1),
                name.group(2),
                name.group(3).equals("begins"),
                Instant.ofEpochMilli(file.getModificationTime()),
                file.getPath()));
      }
    }
    return entries;
  }

  public List<Entry> of(Follower follower) throws IOException {
    List<Entry> entries = all();
    String id = follower.id();
    entries.removeIf(entry -> !entry.followerId.equals(id));
    return entries;
  }

  public Entry add(Follower follower, String version, boolean begins) throws IOException {
    Properties record = new Properties();
    record.setProperty("format", FORMAT);
    record.setProperty("name", follower.name);
    record.setProperty("location", follower.location);
    record.setProperty("position", follower.position);
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    record.store(content, null);
    String name =
        String.join(
            ".",
            follower.id(),
            version,
            begins ? "begins" : "stands",
            UUID.randomUUID().toString(),
            "properties");
    if (!NAME.matcher(name).matches()) {
      throw new IOException("'" + version + "' is not a version");
    }
    Path path = new Path(folder, name);
    HadoopFiles.publish(files, path, content.toByteArray());
    return new Entry(follower.id(), version, begins, Instant.now(), path);
  }

  Follower read(Entry entry) throws IOException {
    Properties record = new Properties();
    try (InputStream in = files.open(entry.path)) {
      record.load(in);
    }
    if (!FORMAT.equals(record.getProperty("format"))) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          entry.path,
          "follower records in format " + record.getProperty("format"),
          "read in this release; upgrade it");
    }
    return new Follower(
        record.getProperty("name", ""),
        record.getProperty("location", ""),
        record.getProperty("position", ""));
  }

  public void remove(List<Entry> entries) throws IOException {
    for (Entry entry : entries) {
      files.delete(entry.path, false);
    }
  }
}
