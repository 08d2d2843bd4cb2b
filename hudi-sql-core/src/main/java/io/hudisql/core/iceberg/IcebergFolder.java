package io.hudisql.core.iceberg;

import io.hudisql.core.snapshot.TableHandle;
import io.hudisql.core.storage.DirectUploads;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.storage.HadoopFiles;
import io.hudisql.table.storage.Requests;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/** A table's {@code metadata} folder, laid out as Iceberg's readers expect of a table by path. */
public final class IcebergFolder {
  public static final String NAME = "metadata";

  private static final String HINT = NAME + "/version-hint.text";
  private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");
  private static final Pattern MANIFEST_OR_DRAFT =
      Pattern.compile("\\d+-[\\p{XDigit}-]{36}-(m\\d+|list)\\.avro|\\.[\\p{XDigit}-]{36}\\.draft");

  final String location;
  final FileSystem files;
  private final String table;

  public IcebergFolder(TableHandle handle) throws IOException {
    location = handle.location();
    files = handle.files();
    table = handle.name();
  }

  static String versionFile(long number) {
    return NAME + "/v" + number + ".metadata.json";
  }

  /** The start of the paths of one attempt's manifests. */
  String newManifestStem(long number) {
    return location + "/" + NAME + "/" + number + "-" + UUID.randomUUID();
  }

  Path path(String relative) {
    return new Path(location, relative);
  }

  Path hint() {
    return path(HINT);
  }

  byte[] read(String path) throws IOException {
    return HadoopFiles.require(files, new Path(path));
  }

  /** For files whose names are used once. */
  void put(Map<String, byte[]> contents) throws IOException {
    Requests.forEach(
        contents.entrySet(),
        file -> DirectUploads.put(files, new Path(file.getKey()), file.getValue()));
  }

  /** Ends an entry of the commit log with the two files that make a version show. */
  static Entry showing(IcebergVersion version, Entry entry) throws IOException {
    return entry
        .then(versionFile(version.number), version.bytes())
        .thenPointer(HINT, Long.toString(version.number).getBytes(StandardCharsets.UTF_8));
  }

  /** Nothing unless the hint leads to a version of ours that no other follows. */
  Optional<IcebergVersion> hinted() throws IOException {
    try {
      String hint = new String(HadoopFiles.require(files, hint()), StandardCharsets.UTF_8);
      long number = Long.parseLong(hint);
      return has(number + 1) ? Optional.empty() : version(number);
    } catch (FileNotFoundException | ChecksumException | NumberFormatException astray) {
      return Optional.empty();
    }
  }

  @SuppressWarnings("deprecation") // No other call asks an object store for a file alone.
  boolean has(long number) throws IOException {
    return files.isFile(path(versionFile(number)));
  }

  Optional<IcebergVersion> version(long number) throws IOException {
    return IcebergVersion.parse(number, HadoopFiles.require(files, path(versionFile(number))));
  }

  /** The last version, by a listing. Fails if the folder holds another Iceberg table. */
  public Optional<IcebergVersion> newest() throws IOException {
    List<FileStatus> listed = HadoopFiles.list(files, path(NAME));
    NavigableSet<Long> numbers = versionsAmong(listed).navigableKeySet();
    Optional<IcebergVersion> newest =
        numbers.isEmpty() ? Optional.empty() : version(numbers.last());
    if (!newest.isPresent()
        && listed.stream().anyMatch(file -> file.getPath().getName().contains(".metadata.json"))) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          table,
          "Iceberg metadata of another writer, in " + path(NAME),
          "take over. Stop that writer, and move the folder away");
    }
    return newest;
  }

  static NavigableMap<Long, FileStatus> versionsAmong(List<FileStatus> files) {
    NavigableMap<Long, FileStatus> versions = new TreeMap<>();
    for (FileStatus file : files) {
      Matcher name = VERSION.matcher(file.getPath().getName());
      if (name.matches()) {
        versions.put(Long.parseLong(name.group(1)), file);
      }
    }
    return versions;
  }

  /** Whether it is a manifest or a sidecar. A partition may have this folder too. */
  static boolean isPart(Path file) {
    String name = file.getName();
    return Sidecars.isOne(name) || MANIFEST_OR_DRAFT.matcher(name).matches();
  }

  /** Without scheme and authority, which a listing may spell in its own way. */
  static Path placeOf(Path file) {
    return Path.getPathWithoutSchemeAndAuthority(file);
  }

  /** Every file beneath the folder. */
  List<FileStatus> walk() throws IOException {
    List<FileStatus> found = new ArrayList<>();
    if (!HadoopFiles.isObjectStore(files)) {
      walk(path(NAME), found);
      return found;
    }
    try {
      for (RemoteIterator<LocatedFileStatus> all = files.listFiles(path(NAME), true);
          all.hasNext(); ) {
        found.add(all.next());
      }
    } catch (FileNotFoundException none) {
      found.clear();
    }
    return found;
  }

  private void walk(Path folder, List<FileStatus> found) throws IOException {
    for (FileStatus entry : HadoopFiles.list(files, folder)) {
      if (entry.isDirectory()) {
        walk(entry.getPath(), found);
      } else {
        found.add(entry);
      }
    }
  }
}
