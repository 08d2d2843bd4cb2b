package io.hudisql.spark.format;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.analysis.HudiOperation;
import io.hudisql.spark.session.HudiBundle;
import io.hudisql.table.definition.Retention;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.definition.TableProperties;
import io.hudisql.table.setting.JobNames;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import io.hudisql.table.setting.Topic;
import io.hudisql.table.setting.ValueType;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.config.DFSPropertiesConfiguration;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.util.HoodieTableConfigUtils;
import org.apache.hudi.keygen.constant.KeyGeneratorType;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The options of a job that was written for Hudi's data source, as settings of ours. */
final class JobOptions {

  /** Those that tune some release of Hudi's writer, or are for a read, or are acted on here. */
  private static final Pattern NO_SETTING =
      Pattern.compile(
          "(?i)path|overwriteSchema|"
              + HiveSync.OPTIONS
              + "|hoodie\\.(.*parallelism|auto\\.commit|assume\\.date\\.partitioning"
              + "|(bloom|simple)\\.index\\.(?!update\\.partition).*|index\\.bloom\\..*"
              + "|(embed|memory|copyonwrite|bulkinsert\\.sort|metadata\\.index\\.check)\\..*"
              + "|combine\\.before\\.(upsert|delete)|write\\.set\\.null\\.for\\.missing\\.columns"
              + "|datasource\\.(query|read|view|compaction)\\..*"
              + "|datasource\\.write\\.(streaming\\..*|row\\.writer\\.enable|commitmeta\\.key\\.prefix"
              + "|reconcile\\.schema|schema\\.allow\\..*))");

  private final Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> notes = new TreeMap<>();
  private final boolean streams;
  private final @Nullable String clusterBy;

  JobOptions(Map<String, String> options, boolean streams) {
    this.streams = streams;
    // A cluster's hudi-defaults.conf also has settings for parts of Hudi that no job uses.
    DFSPropertiesConfiguration.getGlobalProps()
        .forEach(
            (name, value) -> {
              if (NO_SETTING.matcher(name.toString()).matches()
                  || SettingCheck.WRITE_OPTION.knows(name.toString())) {
                put(name.toString(), value.toString());
              }
            });
    options.forEach(this::put);
    // Spark 4's clusterBy arrives under this name.
    clusterBy = given.remove("__clustering_columns");
    rename(JobNames.WRITE + "table.name", JobNames.TABLE_NAME, UnaryOperator.identity());
    rename(JobNames.WRITE + "storage.type", Setting.TYPE.key(), UnaryOperator.identity());
    rename(
        JobNames.WRITE + "keygenerator.type",
        Setting.KEY_GENERATOR.key(),
        JobOptions::keyGenerator);
    rename(
        DataSourceUtils.PARTITIONING_COLUMNS_KEY(),
        Setting.PARTITION_FIELDS.key(),
        this::partitionBy);
    if (get(Setting.KEY_GENERATOR.key()).orElse("").matches(".*\\.Nonpartitioned\\w*")) {
      given.remove(Setting.PARTITION_FIELDS.key());
    }
    if ("false".equalsIgnoreCase(given.remove(JobNames.TABLE_SERVICES))) {
      Stream.of(Setting.AUTO_CLEAN, Setting.AUTO_ARCHIVE, Setting.INLINE_COMPACTION)
          .forEach(service -> put(service.key(), "false"));
      put(JobNames.ASYNC_COMPACTION, "false");
    }
    String prefix = get(JobNames.WRITE + "commitmeta.key.prefix").orElse("_");
    options.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)
              && given.containsKey(name)
              && !name.matches("(hoodie|hudi-sql)\\..*")) {
            notes.put(name, value);
          }
        });
  }

  /** Jobs give an empty text for none. */
  private void put(String name, @Nullable String value) {
    String key = Setting.find(name).map(Setting::key).orElse(name);
    if (value == null || value.trim().isEmpty()) {
      given.remove(key);
    } else {
      given.put(key, value.trim());
    }
  }

  private void rename(String from, String to, UnaryOperator<String> translation) {
    String value = given.remove(from);
    if (value != null && !given.containsKey(to)) {
      put(to, translation.apply(value));
    }
  }

  private static String keyGenerator(String type) {
    String[] types =
        Arrays.stream(KeyGeneratorType.values()).map(Enum::name).toArray(String[]::new);
    return KeyGeneratorType.valueOf(
            ValueType.oneOf(types).read(JobNames.WRITE + "keygenerator.type", type))
        .getClassName();
  }

  private String partitionBy(String encoded) {
    boolean typed = get(Setting.KEY_GENERATOR.key()).orElse("").endsWith(".CustomKeyGenerator");
    return Scala.stream(DataSourceUtils.decodePartitioningColumns(encoded))
        .map(column -> column.contains(",") ? FieldPath.quoted(column) : column)
        .map(column -> typed && !column.contains(":") ? column + ":SIMPLE" : column)
        .collect(Collectors.joining(","));
  }

  /** As {@link ClusterColumns} spells it. */
  Optional<String> clustering() {
    return Optional.ofNullable(clusterBy)
        .map(
            names ->
                Scala.stream(DataSourceUtils.decodePartitioningColumns(names))
                    .map(name -> Arrays.asList(Expressions.column(name).fieldNames()))
                    .collect(Collectors.toList()))
        .filter(names -> !names.isEmpty())
        .map(ClusterColumns::json);
  }

  Map<String, String> given() {
    return given;
  }

  Optional<String> get(String name) {
    return Optional.ofNullable(given.get(name));
  }

  boolean isOn(String name) {
    return get(name).filter("true"::equalsIgnoreCase).isPresent();
  }

  /** What goes into the commit's extra metadata. */
  Map<String, String> notes() {
    return notes;
  }

  HudiOperation operation() {
    return HudiOperation.among(given).orElse(HudiOperation.UPSERT);
  }

  /** What the job asks of any table that is to get rows with these columns. */
  Map<String, String> settings(StructType columns) {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    settings.putAll(given);
    settings
        .keySet()
        .removeIf(name -> NO_SETTING.matcher(name).matches() || notes.containsKey(name));
    if (!"BUCKET".equalsIgnoreCase(given.get(Settings.INDEX_TYPE))) {
      settings
          .keySet()
          .removeIf(name -> Settings.placesRows(name) && !name.equals(Settings.INDEX_TYPE));
    }
    // Only an upsert looks for this column.
    if (operation() != HudiOperation.UPSERT
        && !TableProperties.columnList(given.getOrDefault(TableProperties.ORDERING_FIELDS, ""))
            .stream()
            .allMatch(name -> FieldPath.find(columns, name).isPresent())) {
      settings.remove(TableProperties.ORDERING_FIELDS);
    }
    Retention.policy(settings).ifPresent(policy -> settings.put(Settings.CLEAN_POLICY, policy));
    return settings;
  }

  /** What a table that this job creates is to record. How one job writes is not part of that. */
  Map<String, String> definition(StructType columns) {
    Map<String, String> lasting = HudiOperation.settingsAmong(settings(columns));
    lasting
        .keySet()
        .removeIf(name -> !TableProperties.hudiKey(name).isPresent() || isOfOneWrite(name));
    if (!lasting.containsKey(TableProperties.PRIMARY_KEY)) {
      lasting.remove(TableProperties.ORDERING_FIELDS);
    }
    if (lasting.getOrDefault(TableProperties.PARTITION_FIELDS, "").contains(":")) {
      lasting.putIfAbsent(Setting.KEY_GENERATOR.key(), KeyGeneratorType.CUSTOM.getClassName());
    }
    return lasting;
  }

  private static boolean isOfOneWrite(String name) {
    return Setting.find(name)
        .filter(
            setting ->
                Arrays.asList(Topic.INSERTS, Topic.FILES).contains(setting.topic())
                    || Arrays.asList(Setting.AUTO_CLEAN, Setting.AUTO_ARCHIVE).contains(setting))
        .isPresent();
  }

  /** The same, with the defaults in which Hudi's data source differs from SQL. */
  Map<String, String> definitionAtPath(StructType columns) {
    Map<String, String> lasting = definition(columns);
    lasting.putIfAbsent(JobNames.DATABASE_NAME, "");
    lasting.putIfAbsent(Setting.HIVE_STYLE.key(), "false");
    lasting.putIfAbsent(Setting.URL_ENCODE.key(), "false");
    lasting.putIfAbsent(Setting.TIMELINE_ZONE.key(), "LOCAL");
    HoodieConfig layout = new HoodieConfig();
    layout.setValue(TableProperties.PARTITION_FIELDS, "");
    lasting.forEach(layout::setValue);
    get(HiveSync.EXTRACTOR)
        .map(Optional::of)
        .orElseGet(
            () -> HoodieTableConfigUtils.inferPartitionValueExtractorClass(layout).toJavaOptional())
        .ifPresent(
            name -> lasting.putIfAbsent(HoodieTableConfig.PARTITION_EXTRACTOR_CLASS.key(), name));
    // A job beside an older bundle counts on that one's spelling of keys, and its way to merge.
    int newest = HudiBundle.tableVersion().orElse(9);
    if (newest < 9) {
      lasting.putIfAbsent(Setting.NEW_KEY_ENCODING.key(), "true");
    }
    if (newest < 8 && !lasting.containsKey(TableProperties.MERGE_MODE)) {
      lasting.putIfAbsent(
          TableProperties.PAYLOAD_CLASS, OverwriteWithLatestAvroPayload.class.getName());
    }
    keepTenCommitsUnlessDeclared(lasting, Collections.emptyMap());
    return lasting;
  }

  private static void keepTenCommitsUnlessDeclared(
      Map<String, String> settings, Map<String, String> table) {
    if (!Retention.isDeclared(settings) && !Retention.isDeclared(table)) {
      settings.put(Settings.COMMITS_RETAINED, "10");
    }
  }

  /** The options of a write to this table, where Hudi's defaults fill what both leave open. */
  Map<String, String> forWrite(TableDefinition table, StructType columns) {
    Map<String, String> options = settings(columns);
    options.put(Setting.MERGE_SCHEMA.key(), "true");
    options.putIfAbsent(Setting.WRITE_OPERATION.key(), operation().toString());
    options.putIfAbsent(Setting.DUPLICATE_POLICY.key(), "none");
    options.putIfAbsent(Setting.DROP_DUPLICATES.key(), "false");
    options.putIfAbsent(JobNames.RECORD_INDEX_MOVES_ROWS, "false");
    if (!table.keyed()) {
      options.remove(TableProperties.ORDERING_FIELDS);
    }
    // Jobs that delete often name EmptyHoodieRecordPayload too.
    if (lastWriteWins(table) || operation().deletes()) {
      options.remove(TableProperties.PAYLOAD_CLASS);
    }
    if (table.hasRowIndex()) {
      options.remove(Setting.GLOBAL_RECORD_INDEX.key());
      options.remove(Setting.OLDER_RECORD_INDEX.key());
    }
    // We find rows in one way. An index type says only where they go, and where a key is unique.
    Settings asked = table.settings().with(options);
    if (!asked.bucketIndex()
        && !table.settings().bucketIndex()
        && asked.globalIndex() == table.settings().globalIndex()) {
      options.remove(Settings.INDEX_TYPE);
    }
    keepTenCommitsUnlessDeclared(options, table.settings().asMap());
    if (!table.settings().text(Setting.MAX_LOG_FILES).isPresent()) {
      options.putIfAbsent(Setting.MAX_LOG_FILES.key(), "5");
    }
    compactsInline()
        .ifPresent(inline -> options.put(Setting.INLINE_COMPACTION.key(), inline.toString()));
    return options;
  }

  /**
   * Hudi 0.x records no payload for copy-on-write, so the job's counts, or its bundle's default.
   */
  boolean lastWriteWins(TableDefinition table) {
    return table.version() < 8
        && !table.mergeOnRead()
        && !table.config().contains(TableProperties.PAYLOAD_CLASS)
        && get(TableProperties.PAYLOAD_CLASS)
            .map(OverwriteWithLatestAvroPayload.class.getName()::equals)
            .orElseGet(() -> HudiBundle.tableVersion().orElse(9) < 8);
  }

  /** The options that have Hudi's writer, in append mode, replace every row by a commit. */
  Map<String, String> asOverwriteOperation(Map<String, String> options) {
    Map<String, String> changed = new HashMap<>(options);
    changed.put(Setting.WRITE_OPERATION.key(), HudiOperation.INSERT_OVERWRITE_TABLE.toString());
    if (operation() == HudiOperation.UPSERT && given.containsKey(TableProperties.PRIMARY_KEY)) {
      changed.put(JobNames.COMBINE, "true");
    }
    return changed;
  }

  /** Hudi's sink compacts in the background, where ours does so between batches. */
  private Optional<Boolean> compactsInline() {
    Optional<Boolean> inline = Setting.INLINE_COMPACTION.among(given).map(Boolean::valueOf);
    Optional<Boolean> async = get(JobNames.ASYNC_COMPACTION).map(Boolean::valueOf);
    if (!streams) {
      return inline.isPresent() ? inline : async.map(elsewhere -> !elsewhere);
    }
    if (isOn(JobNames.STREAMING + "disable.compaction")) {
      return Optional.of(inline.orElse(false));
    }
    return inline.map(asked -> asked || async.orElse(true));
  }
}
