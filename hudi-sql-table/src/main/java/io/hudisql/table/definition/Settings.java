package io.hudisql.table.definition;

import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.ValueType;
import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Typed access to the settings in force for one table in one session. */
public final class Settings implements Serializable {
  public static final String INDEX_TYPE = Setting.INDEX_TYPE.key();
  public static final String BUCKETS = Setting.BUCKETS.key();
  public static final String BUCKET_FIELDS = Setting.BUCKET_FIELDS.key();
  public static final String CODEC = Setting.CODEC.key();
  public static final String CLEAN_POLICY = Setting.CLEAN_POLICY.key();
  public static final String HOURS_RETAINED = Setting.HOURS_RETAINED.key();
  public static final String COMMITS_RETAINED = Setting.COMMITS_RETAINED.key();
  public static final String LOCK_PROVIDER = Setting.LOCK_PROVIDER.key();
  public static final String CHANGELOG = Setting.CHANGELOG.key();

  /** Set while an index that CREATE INDEX made has one place for each key in the table. */
  public static final String KEYS_INDEXED_GLOBALLY = "hudi-sql.keys.global";

  private static final long serialVersionUID = 1L;

  private final Map<String, String> values;

  private Settings(Map<String, String> values) {
    this.values = values;
  }

  /**
   * The session's settings win, except those that say where rows live: a session that changed a
   * table's index would scatter its keys.
   */
  public static Settings of(Map<String, String> table, Map<String, String> session) {
    Map<String, String> values = new HashMap<>(table);
    DuplicatePolicy.removeUnreadable(values);
    DuplicatePolicy.outranking(session)
        .forEach(
            (key, value) -> {
              if (!placesRows(key) || !table.containsKey(INDEX_TYPE)) {
                values.put(key, value);
              }
            });
    DuplicatePolicy.removeOutranked(values);
    return new Settings(values);
  }

  public Settings with(Map<String, String> changed) {
    Map<String, String> all = new HashMap<>(values);
    all.putAll(changed);
    return new Settings(all);
  }

  public Settings without(Collection<String> keys) {
    Map<String, String> all = new HashMap<>(values);
    all.keySet().removeAll(keys);
    return new Settings(all);
  }

  /** These settings with another set of {@link Declarations}. */
  public Settings declaring(Map<String, String> declarations) {
    Map<String, String> all = new HashMap<>(values);
    Declarations.replace(all, declarations);
    return new Settings(all);
  }

  public static boolean placesRows(String key) {
    return key.equals(INDEX_TYPE) || key.matches("hoodie\\.(bucket\\.index|index\\.bucket)\\..*");
  }

  public Map<String, String> asMap() {
    return Collections.unmodifiableMap(values);
  }

  /** What we have added to the table's definition: its declared columns and constraints. */
  public Map<String, String> declarations() {
    Map<String, String> declarations = new TreeMap<>(values);
    declarations.keySet().removeIf(key -> !key.startsWith("hudi-sql."));
    return declarations;
  }

  public Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key)).map(String::trim).filter(value -> !value.isEmpty());
  }

  /** The value that is set, checked and in its type's spelling; never the default. */
  public Optional<String> text(Setting setting) {
    return text(setting.key()).map(value -> setting.type().read(setting.key(), value));
  }

  /** The value that is set, or else the default, which the setting must have. */
  public String value(Setting setting) {
    return text(setting).orElseGet(() -> setting.defaultValue().get());
  }

  public boolean flag(Setting setting) {
    return Boolean.parseBoolean(value(setting));
  }

  public long number(Setting setting) {
    return Long.parseLong(value(setting));
  }

  public boolean flag(String key, boolean fallback) {
    return choice(key, "true", "false").map(Boolean::parseBoolean).orElse(fallback);
  }

  public long number(String key, long fallback, long least) {
    return text(key)
        .map(value -> Long.parseLong(ValueType.atLeast(least).read(key, value)))
        .orElse(fallback);
  }

  /** The value in the spelling that {@code allowed} gives it. */
  public Optional<String> choice(String key, String... allowed) {
    return text(key).map(value -> ValueType.oneOf(allowed).read(key, value));
  }

  /** A table may have had any value there before the property meant something. */
  public boolean appendOnly() {
    return text(Setting.APPEND_ONLY.key()).filter("true"::equalsIgnoreCase).isPresent();
  }

  public String indexType() {
    return value(Setting.INDEX_TYPE);
  }

  public boolean bucketIndex() {
    return indexType().equals("BUCKET");
  }

  /** Whether a key is unique in the table, rather than in its partition. */
  public boolean globalIndex() {
    return indexType().startsWith("GLOBAL_")
        || indexType().equals("RECORD_INDEX")
        || indexType().equals("INMEMORY")
        || flag(KEYS_INDEXED_GLOBALLY, false);
  }

  /** Whether this index needs nothing built and finds the rows that the other one placed. */
  public boolean keepsKeyRulesOf(Settings other) {
    return indexType().matches("(GLOBAL_)?(SIMPLE|BLOOM)")
        && !other.bucketIndex()
        && globalIndex() == other.globalIndex();
  }

  public boolean asksForGlobalRecordIndex() {
    return flag(Setting.GLOBAL_RECORD_INDEX.key(), flag(Setting.OLDER_RECORD_INDEX));
  }

  public int buckets() {
    return Math.toIntExact(number(Setting.BUCKETS));
  }

  public long maxFileBytes() {
    return number(Setting.MAX_FILE_BYTES);
  }

  public long smallFileBytes() {
    return Math.min(number(Setting.SMALL_FILE_BYTES), maxFileBytes() * 5 / 6);
  }

  public Optional<CompressionCodecName> codec() {
    return text(Setting.CODEC)
        .map(
            name ->
                name.equals("NONE")
                    ? CompressionCodecName.UNCOMPRESSED
                    : CompressionCodecName.valueOf(name));
  }

  public ParquetSettings parquet(CompressionCodecName codec) {
    return new ParquetSettings(
        codec,
        number(Setting.ROW_GROUP_BYTES),
        Math.toIntExact(number(Setting.PAGE_BYTES)),
        20_000,
        flag(Setting.DICTIONARIES));
  }

  public boolean inlineCompaction() {
    return flag(Setting.INLINE_COMPACTION);
  }

  /** How many log files a file group may gather before it is compacted. */
  public long maxLogFiles() {
    return number(Setting.MAX_LOG_FILES);
  }

  /** Fails on the first value that a statement would later refuse. */
  public void validate() {
    buckets();
    indexType();
    smallFileBytes();
    parquet(codec().orElse(CompressionCodecName.ZSTD));
    inlineCompaction();
    maxLogFiles();
    flag(Setting.CHANGELOG);
    Retention.SETTINGS.forEach(this::text);
    DuplicatePolicy.of(this, false);
  }
}
