package io.hudisql.table.definition;

import io.hudisql.table.setting.Setting;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;

/**
 * The facts about a table that planning and tasks need, fixed at one moment. Each release of Hudi
 * states some in its own way.
 */
public abstract class Definition implements Serializable {
  private static final long serialVersionUID = 1L;

  protected final String name;
  protected final String location;
  protected final HoodieTableConfig config;
  protected final String schemaJson;
  protected final Settings settings;

  protected Definition(
      String name,
      String location,
      HoodieTableConfig config,
      String schemaJson,
      Settings settings) {
    this.name = name;
    this.location = location;
    this.config = config;
    this.schemaJson = schemaJson;
    this.settings = settings;
  }

  /** The name to show in messages. */
  public final String name() {
    return name;
  }

  public final String location() {
    return location;
  }

  public final HoodieTableConfig config() {
    return config;
  }

  public final Settings settings() {
    return settings;
  }

  public final String schemaJson() {
    return schemaJson;
  }

  public final boolean mergeOnRead() {
    return config.getTableType() == HoodieTableType.MERGE_ON_READ;
  }

  public final int version() {
    return config.getTableVersion().versionCode();
  }

  public abstract List<String> keyFields();

  public abstract List<String> partitionFields();

  /** The partition fields that no statement sees, each with the transform that computes it. */
  public final Map<String, String> hiddenPartitions() {
    Map<String, String> transforms = new LinkedHashMap<>();
    settings
        .text(StoredSettings.PARTITIONING)
        .ifPresent(
            lines ->
                Arrays.stream(lines.split("\n", -1))
                    .map(line -> line.split("=", 2))
                    .forEach(entry -> transforms.put(entry[0], entry[1])));
    return transforms;
  }

  /** The partition fields as a statement that defines the table lists them. */
  public final List<String> partitionedBy() {
    Map<String, String> hidden = hiddenPartitions();
    return partitionFields().stream()
        .map(field -> hidden.getOrDefault(field, field))
        .collect(Collectors.toList());
  }

  /** The columns of CLUSTER BY. */
  public final List<String> clusterFields() {
    return TableProperties.columnList(settings.text(Declarations.CLUSTERING).orElse(""));
  }

  /** Without a key there is nothing to order, so a keyless table has none. */
  public abstract List<String> orderingFields();

  public abstract boolean hasComplexKeyGenerator();

  /** Whether a statement analysed against {@code other} means the same against this. */
  public abstract boolean hasColumnsOf(Definition other);

  /** Whether each column that an earlier state of the table had is still the same column. */
  public abstract boolean continues(Definition earlier);

  /** How an upsert meets a stored row, under the names of Hudi's merge modes. */
  public abstract Enum<?> mergeMode();

  /** Whether a stored row is protected from a row with a lower ordering value. */
  public final boolean eventTime() {
    return !orderingFields().isEmpty() && !mergeMode().name().equals("COMMIT_TIME_ORDERING");
  }

  /**
   * Whether a payload, merger, partial-update mode or delete marker decides what an upsert does.
   */
  public abstract boolean hasOwnMerger();

  /** Whether changes may go to log files, rather than to new base files. */
  public abstract boolean allowsLogs();

  /** Whether Hudi's readers of this table can merge a log record that has only some columns. */
  public boolean allowsPartialLogs() {
    return false;
  }

  /** Whether changes go to logs as rows that name their operation. */
  public boolean logsOperations() {
    return false;
  }

  /** Whether a date's partition is three folders deep. */
  public boolean slashesDates() {
    return false;
  }

  /** The partitions of the metadata table that our commits write, those being built included. */
  public Set<String> indexes() {
    return Collections.emptySet();
  }

  /** Whether some index holds an entry for each row, rather than for each file. */
  public boolean hasRowIndex() {
    return false;
  }

  public final boolean keyed() {
    return !keyFields().isEmpty();
  }

  public final boolean hasMetaFields() {
    return config.populateMetaFields();
  }

  public final boolean showsIceberg() {
    return settings.flag(Setting.ICEBERG);
  }

  public final boolean createdHere() {
    return settings.flag(StoredSettings.CREATED_HERE, false);
  }
}
