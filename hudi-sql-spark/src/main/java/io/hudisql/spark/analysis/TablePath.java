package io.hudisql.spark.analysis;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.catalog.ReplacedEntries;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import io.hudisql.table.setting.SettingCheck;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.unsafe.types.UTF8String;

/** A path that names a table, or by a folder or a pattern inside it, some of its partitions. */
public final class TablePath {
  private final String given;
  private final HudiTable table;
  private final List<String> inside;

  private TablePath(String given, HudiTable table, List<String> inside) {
    this.given = given;
    this.table = table;
    this.inside = inside;
  }

  static TablePath find(SparkSession session, String given) throws IOException {
    List<String> inside = new ArrayList<>();
    for (Path folder = new Path(given);
        folder != null && !folder.toString().isEmpty();
        folder = folder.getParent()) {
      try {
        return new TablePath(given, open(session, folder.toString()), inside);
      } catch (HudiSqlException failure) {
        if (failure.errorClass() != ErrorClass.HUDI_NOT_A_TABLE) {
          throw failure;
        }
      } catch (UncheckedIOException failure) {
        // The folders above a mistyped path may be none of this user's business.
        if (inside.isEmpty()) {
          throw failure;
        }
        throw ErrorClass.HUDI_NOT_A_TABLE.with(given).causedBy(failure);
      }
      inside.add(0, folder.getName());
    }
    throw ErrorClass.HUDI_NOT_A_TABLE.with(given);
  }

  /** The table at just this path. */
  public static HudiTable open(SparkSession session, String path) throws IOException {
    Snapshot latest =
        HudiTables.handle(session, path, new Path(path), Collections.emptyMap()).latest();
    return ReplacedEntries.follow(session, new HudiTable(session, latest, null));
  }

  HudiTable table() {
    return table;
  }

  /** Those of the table's rows that the path covers. */
  LogicalPlan restrict(LogicalPlan rows) {
    if (inside.isEmpty()) {
      return rows;
    }
    Set<String> all = table.snapshot().partitions();
    List<UTF8String> covered =
        all.stream().filter(this::covers).map(UTF8String::fromString).collect(Collectors.toList());
    if (covered.isEmpty()) {
      throw ErrorClass.HUDI_NOT_A_TABLE.with(given);
    }
    if (covered.size() == all.size()) {
      return rows;
    }
    int column = FieldPath.indexOf(rows.schema(), HoodieRecord.PARTITION_PATH_METADATA_FIELD);
    if (column < 0) {
      throw SettingCheck.READ_OPTION.refusal(
          "path", "these rows do not say their folder. Load " + table.location() + " and filter");
    }
    return Plans.filter(Exprs.in(Plans.output(rows).get(column), covered), rows);
  }

  private boolean covers(String partition) {
    String[] folders = partition.isEmpty() ? new String[0] : partition.split("/", -1);
    for (int level = 0; level < inside.size(); level++) {
      String pattern = inside.get(level);
      boolean matches =
          level < folders.length
              ? pattern.equals(folders[level]) || new GlobPattern(pattern).matches(folders[level])
              : level == folders.length && pattern.matches("\\*(\\.parquet)?");
      if (!matches) {
        return false;
      }
    }
    return true;
  }
}
