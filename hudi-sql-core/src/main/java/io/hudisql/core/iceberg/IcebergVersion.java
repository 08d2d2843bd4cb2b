package io.hudisql.core.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hudisql.core.snapshot.Snapshot;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * One {@code vN.metadata.json}. It has one schema and one snapshot, so it does not grow, and never
 * offers a past whose files Hudi may have cleaned. Iceberg's builder would keep both histories.
 */
public final class IcebergVersion {
  private static final String FORMAT = "hudi-sql.format";
  private static final String COMMITS = "hudi-sql.commits";

  /** No file system has this scheme, so Iceberg's writers fail before they write. */
  private static final String NOWHERE = "read-only://write-this-table-with-hudi";

  final long number;
  private final JsonNode json;
  private volatile @Nullable Manifests manifests;

  /** Known if this process wrote it, which spares comparing the same layout again. */
  private @Nullable IcebergLayout madeFor;

  private IcebergVersion(long number, JsonNode json) {
    this.number = number;
    this.json = json;
  }

  /** Nothing unless we wrote it, in a format that this release knows. */
  static Optional<IcebergVersion> parse(long number, byte[] content) throws IOException {
    JsonNode json = JsonUtil.mapper().readTree(content);
    return json.path("properties").path(FORMAT).asText().equals("1")
        ? Optional.of(new IcebergVersion(number, json))
        : Optional.empty();
  }

  /** Makes the version after {@code before}, and stores all of it but its own file. */
  static IcebergVersion write(
      Optional<IcebergVersion> before,
      long number,
      Manifests kept,
      Map<String, List<Listed>> changed,
      IcebergLayout layout,
      Coverage commits,
      IcebergFolder folder)
      throws IOException {

    UUID table = before.map(IcebergVersion::table).orElseGet(UUID::randomUUID);
    ManifestBytes out = new ManifestBytes(layout, folder, table, number);
    Manifests manifests = kept.with(changed, folder, out);
    String list = out.addList(manifests);
    folder.put(out.written);

    long id = out.snapshotId(number);
    long now = System.currentTimeMillis();
    int schemaId =
        before.map(last -> last.schemaId() + (last.hasColumnsOf(layout) ? 0 : 1)).orElse(0);
    ObjectNode json = JsonUtil.mapper().createObjectNode();
    json.put("format-version", 2)
        .put("table-uuid", table.toString())
        .put("location", folder.location)
        .put("last-sequence-number", number)
        .put("last-updated-ms", now)
        .put("current-snapshot-id", id);
    describe(layout, schemaId, json);
    json.putObject("properties")
        .put(FORMAT, "1")
        .put(COMMITS, commits.toString())
        .put(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(layout.ids().mapping()))
        .put(TableProperties.GC_ENABLED, "false")
        .put(TableProperties.WRITE_DATA_LOCATION, NOWHERE)
        .put(TableProperties.WRITE_METADATA_LOCATION, NOWHERE);
    json.putObject("refs").putObject("main").put("snapshot-id", id).put("type", "branch");
    ObjectNode snapshot = json.putArray("snapshots").addObject();
    snapshot
        .put("sequence-number", number)
        .put("snapshot-id", id)
        .put("timestamp-ms", now)
        .put("manifest-list", list)
        .put("schema-id", schemaId);
    summarize(manifests, snapshot.putObject("summary"));
    json.putArray("snapshot-log").addObject().put("timestamp-ms", now).put("snapshot-id", id);
    json.putArray("metadata-log");
    IcebergVersion version = new IcebergVersion(number, json);
    version.madeFor = layout;
    version.manifests = manifests;
    return version;
  }

  /**
   * A new table starts by chance. Trino caches a version by its path, and would give it the content
   * that it had in an earlier table at the same place. Readers take the number for an int.
   */
  static long numberAfter(Optional<IcebergVersion> before) {
    return before
            .map(last -> last.number)
            .orElseGet(() -> 100 * ThreadLocalRandom.current().nextLong(1_000_000, 9_000_000))
        + 1;
  }

  private static void describe(IcebergLayout layout, int schemaId, ObjectNode json)
      throws IOException {
    json.put("last-column-id", layout.schema.highestFieldId()).put("current-schema-id", schemaId);
    json.putArray("schemas").add(schemaOf(layout).put("schema-id", schemaId));
    json.put("default-spec-id", 0).put("last-partition-id", 999 + layout.spec.fields().size());
    ArrayNode specs = json.putArray("partition-specs").add(specOf(layout));
    if (layout.spec.isPartitioned()) {
      specs.addObject().put("spec-id", layout.unpartitioned.specId()).putArray("fields");
    }
    json.put("default-sort-order-id", 0);
    json.putArray("sort-orders").addObject().put("order-id", 0).putArray("fields");
  }

  private static ObjectNode schemaOf(IcebergLayout layout) {
    return (ObjectNode) JsonUtil.parse(SchemaParser.toJson(layout.schema), node -> node);
  }

  private static JsonNode specOf(IcebergLayout layout) {
    return JsonUtil.parse(PartitionSpecParser.toJson(layout.spec), node -> node);
  }

  private static void summarize(Manifests manifests, ObjectNode summary) {
    ToLongFunction<ManifestFile> files = each -> each.addedFilesCount() + each.existingFilesCount();
    ToLongFunction<ManifestFile> rows = each -> each.addedRowsCount() + each.existingRowsCount();
    summary
        .put("operation", "overwrite")
        .put(SnapshotSummary.TOTAL_DATA_FILES_PROP, sum(manifests, ManifestContent.DATA, files))
        .put(SnapshotSummary.TOTAL_RECORDS_PROP, sum(manifests, ManifestContent.DATA, rows))
        .put(
            SnapshotSummary.TOTAL_DELETE_FILES_PROP, sum(manifests, ManifestContent.DELETES, files))
        .put(SnapshotSummary.TOTAL_POS_DELETES_PROP, sum(manifests, ManifestContent.DELETES, rows))
        .put(SnapshotSummary.TOTAL_EQ_DELETES_PROP, "0");
  }

  private static String sum(
      Manifests manifests, ManifestContent content, ToLongFunction<ManifestFile> count) {
    return Long.toString(
        manifests.all().stream().filter(each -> each.content() == content).mapToLong(count).sum());
  }

  byte[] bytes() throws IOException {
    return JsonUtil.mapper().writeValueAsBytes(json);
  }

  public long number() {
    return number;
  }

  /** The same for all versions, until the property is switched off. */
  public UUID table() {
    return UUID.fromString(json.get("table-uuid").asText());
  }

  /** What a catalog points to. */
  public String path() {
    return location() + "/" + IcebergFolder.versionFile(number);
  }

  private String location() {
    return json.get("location").asText();
  }

  private int schemaId() {
    return json.get("current-schema-id").asInt();
  }

  private JsonNode schema() {
    return json.get("schemas").get(0);
  }

  private JsonNode snapshot() {
    return json.get("snapshots").get(0);
  }

  String listPath() {
    return snapshot().get("manifest-list").asText();
  }

  Coverage commits() {
    return Coverage.parse(json.get("properties").get(COMMITS).asText());
  }

  /** Paths are absolute, so a table that was moved or copied has none of its own. */
  boolean isAt(IcebergFolder folder) {
    return location().equals(folder.location);
  }

  boolean hasCommitsOf(Snapshot snapshot) {
    return location().equals(snapshot.definition().location()) && commits().isAllOf(snapshot);
  }

  boolean hasColumnsOf(IcebergLayout layout) {
    return layout.equals(madeFor) || schema().get("fields").equals(schemaOf(layout).get("fields"));
  }

  /** Whether its files can stay under that layout. */
  boolean leadsTo(IcebergLayout layout) {
    if (layout.equals(madeFor)) {
      return true;
    }
    String names = json.get("properties").get(TableProperties.DEFAULT_NAME_MAPPING).asText();
    return json.get("partition-specs").get(0).equals(specOf(layout))
        && layout.continues(SchemaParser.fromJson(schema()), NameMappingParser.fromJson(names));
  }

  /** Throws {@link FileNotFoundException} if they are gone, or were never ours. */
  Manifests manifests(IcebergFolder folder) throws IOException {
    Manifests known = manifests;
    if (known == null) {
      known =
          ManifestBytes.manifestsIn(
                  SnapshotParser.fromJson(snapshot().toString()), folder.read(listPath()))
              .orElseThrow(() -> new FileNotFoundException(listPath() + " is not ours"));
      manifests = known;
    }
    return known;
  }

  /**
   * The {@link IcebergFolder#placeOf places} of its manifests.
   *
   * @param withSidecars whether those come too, which takes reading every manifest
   */
  Set<Path> parts(IcebergFolder folder, boolean withSidecars) throws IOException {
    Set<String> paths = new HashSet<>(Collections.singleton(listPath()));
    manifests(folder).all().forEach(manifest -> paths.add(manifest.path()));
    if (withSidecars) {
      for (List<Listed> files : manifests(folder).everyGroup(folder).values()) {
        files.forEach(listed -> paths.add(listed.file.path().toString()));
      }
    }
    return paths.stream()
        .map(path -> IcebergFolder.placeOf(new Path(path)))
        .filter(IcebergFolder::isPart)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
