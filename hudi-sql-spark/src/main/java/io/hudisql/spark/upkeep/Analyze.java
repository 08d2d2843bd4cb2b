package io.hudisql.spark.upkeep;

import io.hudisql.core.commit.SettingsUpdate;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.read.ValueKeys;
import io.hudisql.spark.scan.ColumnCounts;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.Relations;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.snapshot.Slice;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.ColumnStat;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/** ANALYZE TABLE: counts the rows, and the distinct values, NULLs and lengths of columns. */
public final class Analyze {
  private final SparkSession session;
  private final HudiTable table;

  public Analyze(SparkSession session, HudiTable table) {
    this.session = session;
    this.table = table;
  }

  public List<String> allColumns() {
    return Arrays.stream(table.tableSchema().shownColumns().fields())
        .filter(column -> canCount(column.dataType()))
        .map(StructField::name)
        .collect(Collectors.toList());
  }

  private static boolean canCount(DataType type) {
    return ValueKeys.exist(type) || type instanceof BinaryType;
  }

  /** Checks the names now, and counts when it is run. */
  public TableAction command(List<String> names) {
    StructType columns = table.tableSchema().shownColumns();
    Set<Integer> ordinals = new TreeSet<>();
    for (String name : names) {
      int ordinal = FieldPath.indexOf(columns, name);
      if (ordinal < 0 || !canCount(columns.fields()[ordinal].dataType())) {
        throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
            "ANALYZE TABLE " + table.name(),
            ordinal < 0
                ? "it has no column " + name
                : "the values of column " + name + " cannot be counted, as it is not a scalar");
      }
      ordinals.add(ordinal);
    }
    return TableAction.doing("ANALYZE TABLE", table.name(), unused -> run(ordinals));
  }

  private void run(Set<Integer> ordinals) throws IOException {
    LogicalPlan rows = Relations.of(table.pinned(table.snapshot(), ScanScope.unrecorded()));
    List<Attribute> columns =
        ordinals.stream().map(Plans.output(rows)::get).collect(Collectors.toList());
    Tuple2<Long, scala.collection.Map<Attribute, ColumnStat>> found =
        SparkCall.COLUMN_STATISTICS.call(session, rows, Scala.seq(columns));
    long bytes = table.snapshot().slices(partition -> true).stream().mapToLong(Slice::bytes).sum();
    Map<String, String> settings =
        ColumnCounts.settingsFor(found._1(), bytes, Scala.map(found._2()));
    SettingsUpdate.apply(table.snapshot(), stored -> stored.putAll(settings));
  }
}
