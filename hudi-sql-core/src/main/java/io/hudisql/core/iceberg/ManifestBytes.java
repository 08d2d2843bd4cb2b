package io.hudisql.core.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.JsonUtil;

/** Encodes the manifests of one new version and their list, in memory; and decodes any. */
final class ManifestBytes {
  /** In the header of a manifest list: the first group of each manifest's range, by its path. */
  private static final String RANGES = "hudi-sql.ranges";

  private static final Schema LIST =
      new Schema(
          ManifestFile.schema().columns().stream()
              .map(
                  field ->
                      field.equals(ManifestFile.PARTITION_SUMMARIES)
                              || field.equals(ManifestFile.KEY_METADATA)
                          ? field
                          : field.asRequired())
              .collect(Collectors.toList()));

  /** By their paths. */
  final Map<String, byte[]> written = new HashMap<>();

  private final IcebergLayout layout;
  private final UUID table;
  private final long sequence;
  private final String stem;

  ManifestBytes(IcebergLayout layout, IcebergFolder folder, UUID table, long sequence) {
    this.layout = layout;
    this.table = table;
    this.sequence = sequence;
    stem = folder.newManifestStem(sequence);
  }

  /** Needs no memory of earlier versions, and differs between tables at one place. */
  long snapshotId(long version) {
    return (table.getLeastSignificantBits() >>> 2) + version;
  }

  ManifestFile add(List<Listed> files) throws IOException {
    InMemoryOutputFile out = new InMemoryOutputFile(stem + "-m" + written.size() + ".avro");
    PartitionSpec spec =
        files.get(0).file.specId() == layout.spec.specId() ? layout.spec : layout.unpartitioned;
    long id = snapshotId(sequence);
    ManifestFile manifest =
        files.get(0).isDeletes()
            ? fill(ManifestFiles.writeDeleteManifest(2, spec, out, id), DeleteFile.class, files)
            : fill(ManifestFiles.write(2, spec, out, id), DataFile.class, files);
    ((StructLike) manifest)
        .set(LIST.columns().indexOf(ManifestFile.SEQUENCE_NUMBER.asRequired()), sequence);
    written.put(out.location(), out.toByteArray());
    return manifest;
  }

  private <F extends ContentFile<F>> ManifestFile fill(
      ManifestWriter<F> writer, Class<F> kind, List<Listed> files) throws IOException {
    try (ManifestWriter<F> closing = writer) {
      for (Listed listed : files) {
        F file = kind.cast(listed.file);
        if (listed.sequence == sequence) {
          closing.add(file, sequence);
        } else {
          closing.existing(file, snapshotId(listed.sequence), listed.sequence, listed.sequence);
        }
      }
    }
    return writer.toManifestFile();
  }

  /** Returns the list's path. */
  String addList(Manifests manifests) throws IOException {
    ObjectNode ranges = JsonUtil.mapper().createObjectNode();
    manifests.ranges.forEach(
        (first, own) -> own.forEach(manifest -> ranges.put(nameOf(manifest), first)));
    InMemoryOutputFile out = new InMemoryOutputFile(stem + "-list.avro");
    try (FileAppender<ManifestFile> list =
        Avro.write(out)
            .schema(LIST)
            .named("manifest_file")
            .meta("format-version", "2")
            .meta("snapshot-id", Long.toString(snapshotId(sequence)))
            .meta("sequence-number", Long.toString(sequence))
            .meta(RANGES, ranges.toString())
            .build()) {
      list.addAll(manifests.all());
    }
    written.put(out.location(), out.toByteArray());
    return out.location();
  }

  private static String nameOf(ManifestFile manifest) {
    return manifest.path().substring(manifest.path().lastIndexOf('/') + 1);
  }

  /** Nothing for a list that another writer made. */
  static Optional<Manifests> manifestsIn(Snapshot snapshot, byte[] list) throws IOException {
    String header;
    try (DataFileStream<Object> in =
        new DataFileStream<>(new ByteArrayInputStream(list), new GenericDatumReader<>())) {
      header = in.getMetaString(RANGES);
    }
    if (header == null) {
      return Optional.empty();
    }
    JsonNode firsts = JsonUtil.mapper().readTree(header);
    NavigableMap<String, List<ManifestFile>> ranges = new TreeMap<>();
    for (ManifestFile manifest : snapshot.allManifests(new OneFile(list))) {
      ranges
          .computeIfAbsent(firsts.get(nameOf(manifest)).asText(), first -> new ArrayList<>())
          .add(manifest);
    }
    return Optional.of(new Manifests(ranges));
  }

  static List<Listed> filesIn(ManifestFile manifest, IcebergFolder folder, boolean withStatistics)
      throws IOException {
    byte[] content = folder.read(manifest.path());
    List<Listed> files = new ArrayList<>();
    try (ManifestReader<?> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, new OneFile(content), null)
            : ManifestFiles.readDeleteManifest(manifest, new OneFile(content), null)) {
      for (ContentFile<?> file : reader) {
        files.add(
            new Listed(
                folder.location,
                withStatistics ? file : (ContentFile<?>) file.copyWithoutStats(),
                file.dataSequenceNumber()));
      }
    }
    return files;
  }

  /** Gives Iceberg's readers a file that has been fetched. */
  private static final class OneFile implements FileIO {
    private static final long serialVersionUID = 1L;
    private final byte[] content;

    OneFile(byte[] content) {
      this.content = content;
    }

    @Override
    public InputFile newInputFile(String path) {
      return new InMemoryInputFile(path, content);
    }

    @Override
    public Map<String, String> properties() {
      return Collections.emptyMap();
    }

    @Override
    public OutputFile newOutputFile(String path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void deleteFile(String path) {
      throw new UnsupportedOperationException();
    }
  }
}
