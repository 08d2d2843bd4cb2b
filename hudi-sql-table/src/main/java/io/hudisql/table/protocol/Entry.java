package io.hudisql.table.protocol;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;

/** One change to a table: every byte of the files that make it, so that any writer can put them. */
public final class Entry {
  private static final int FORMAT = 1;

  private final List<Map<String, byte[]>> stages = new ArrayList<>();
  private Map<String, byte[]> harmless = Collections.emptyMap();
  private String condition = "";
  private String time = "";
  private String author = "";
  private boolean holds;
  private boolean endsWithPointer;

  /** Adds files that are put together, once the earlier ones are in. */
  public Entry then(Map<String, byte[]> files) {
    if (!files.isEmpty()) {
      stages.add(new TreeMap<>(files));
    }
    return this;
  }

  /** Begins with files that do no harm if the entry loses, so its author may send them at once. */
  public static Entry startingWithHarmless(Map<String, byte[]> files) {
    Entry entry = new Entry().then(files);
    entry.harmless = files;
    return entry;
  }

  public Map<String, byte[]> harmless() {
    return harmless;
  }

  /** Adds files that are put together with the ones before. */
  public Entry with(Map<String, byte[]> files) {
    if (stages.isEmpty()) {
      return then(files);
    }
    stages.get(stages.size() - 1).putAll(files);
    return this;
  }

  public Entry then(String path, byte[] content) {
    return then(Collections.singletonMap(path, content));
  }

  /** Ends with a file that a rival's entry may have too, and that a later entry replaces. */
  public Entry thenPointer(String path, byte[] content) {
    endsWithPointer = true;
    return then(path, content);
  }

  /** Other writers publish the entry only while this file exists. */
  public Entry whileExists(String path) {
    condition = path;
    return this;
  }

  /** Notes the latest time that the entry puts on the timeline. */
  public Entry upTo(String instant) {
    time = instant.compareTo(time) > 0 ? instant : time;
    return this;
  }

  Entry signed(String writer, boolean holding) {
    author = writer;
    holds = holding;
    return this;
  }

  /** The same without its files, which need not stay in memory. */
  Entry heading() {
    return new Entry().upTo(time).signed(author, holds);
  }

  /** All but the pointer. */
  List<Map<String, byte[]>> stages() {
    return endsWithPointer ? stages.subList(0, stages.size() - 1) : stages;
  }

  Optional<Map.Entry<String, byte[]>> pointer() {
    return endsWithPointer
        ? stages.get(stages.size() - 1).entrySet().stream().findAny()
        : Optional.empty();
  }

  public Map<String, byte[]> files() {
    Map<String, byte[]> files = new TreeMap<>();
    stages.forEach(files::putAll);
    return files;
  }

  String condition() {
    return condition;
  }

  String time() {
    return time;
  }

  boolean isBy(String writer) {
    return author.equals(writer);
  }

  /** Whether its author asks the others to wait. */
  boolean holds() {
    return holds;
  }

  /** Whether the last stage is in place, which shows that all before it were. */
  boolean isPublished(Store store) throws IOException {
    return stages.isEmpty() || isInPlace(stages.get(stages.size() - 1), store);
  }

  /** For its author, once its slot is closed: whether the entry that was published is this one. */
  boolean hasWon(Store store) throws IOException {
    return !stages.isEmpty() && isInPlace(stages().get(stages().size() - 1), store);
  }

  private static boolean isInPlace(Map<String, byte[]> stage, Store store) throws IOException {
    for (Map.Entry<String, byte[]> file : stage.entrySet()) {
      if (!Arrays.equals(store.read(file.getKey()).orElse(null), file.getValue())) {
        return false;
      }
    }
    return true;
  }

  byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(FORMAT);
    out.writeUTF(author);
    out.writeBoolean(holds);
    out.writeUTF(time);
    out.writeUTF(condition);
    out.writeInt(stages.size());
    for (Map<String, byte[]> stage : stages) {
      out.writeInt(stage.size());
      for (Map.Entry<String, byte[]> file : stage.entrySet()) {
        out.writeUTF(file.getKey());
        out.writeInt(file.getValue().length);
        out.write(file.getValue());
      }
    }
    if (endsWithPointer) {
      out.writeBoolean(true);
    }
    out.writeLong(checksum(bytes.toByteArray(), bytes.size()));
    return bytes.toByteArray();
  }

  /** Nothing for a part of an entry, which some stores show while it is being written. */
  static Optional<Entry> parse(byte[] bytes) throws IOException {
    int length = bytes.length - Long.BYTES;
    if (length <= 0 || ByteBuffer.wrap(bytes).getLong(length) != checksum(bytes, length)) {
      return Optional.empty();
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes, 0, length));
    int format = in.readInt();
    if (format != FORMAT) {
      throw new IOException("The commit log has format " + format + "; upgrade hudi-sql");
    }
    Entry entry =
        new Entry()
            .signed(in.readUTF(), in.readBoolean())
            .upTo(in.readUTF())
            .whileExists(in.readUTF());
    for (int stages = in.readInt(); stages > 0; stages--) {
      Map<String, byte[]> stage = new TreeMap<>();
      for (int files = in.readInt(); files > 0; files--) {
        String path = in.readUTF();
        byte[] content = new byte[in.readInt()];
        in.readFully(content);
        stage.put(path, content);
      }
      entry.then(stage);
    }
    entry.endsWithPointer = in.available() > 0 && in.readBoolean();
    return Optional.of(entry);
  }

  private static long checksum(byte[] bytes, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, length);
    return checksum.getValue();
  }
}
