package io.hudisql.spark.scan;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Constructors;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.scan.Bounds;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.read.SliceFacts;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a table's rows beneath an aggregate. A slice whose facts are known becomes a row or
 * two, with its partition's values, its extremes, and a weight that counts its rows. Any other is
 * scanned, and each of its rows weighs 1.
 */
final class Summary {
  private final DataSourceV2Relation relation;
  private final HudiTable table;
  private final Partitioning partitioning;
  private final List<Attribute> columns;
  private final List<Attribute> measured;
  private final List<InternalRow> rows = new ArrayList<>();
  private final List<Slice> scanned = new ArrayList<>();

  /**
   * @param columns the relation's columns that are used
   * @param measured those of them that are not in the path
   */
  Summary(
      DataSourceV2Relation relation,
      HudiTable table,
      List<Attribute> columns,
      List<Attribute> measured) {
    this.relation = relation;
    this.table = table;
    this.columns = columns;
    this.measured = measured;
    partitioning = new Partitioning(table.tableSchema());
    List<Slice> slices = ((HudiScanBuilder) table.newScanBuilder(relation.options())).candidates();
    SliceFacts facts =
        new SliceFacts(
            table.snapshot(),
            table.tableSchema(),
            slices,
            measured.stream().map(Attribute::name).collect(Collectors.toList()));
    for (Slice slice : slices) {
      if (!summarize(slice, facts)) {
        scanned.add(slice);
      }
    }
  }

  /** Strings may be cut short in statistics, and other writers' times may be in another unit. */
  static boolean canMeasure(Attribute column, TableDefinition table) {
    DataType type = column.dataType();
    return type instanceof IntegralType
        || type instanceof DecimalType
        || (table.createdHere() && (type instanceof DateType || type instanceof TimestampType));
  }

  private boolean summarize(Slice slice, SliceFacts facts) {
    OptionalLong count = facts.rowCount(slice);
    Optional<Map<String, @Nullable Object>> inPath = partitioning.valuesOf(slice.partition());
    if (!count.isPresent() || (!inPath.isPresent() && columns.size() > measured.size())) {
      return false;
    }
    if (count.getAsLong() == 0) {
      return true;
    }
    Map<String, @Nullable Object> least = new HashMap<>(inPath.orElse(Collections.emptyMap()));
    Map<String, @Nullable Object> greatest = new HashMap<>(least);
    for (Attribute column : measured) {
      Optional<Bounds> bounds =
          facts
              .extremes(slice, column.name())
              .flatMap(range -> Bounds.of(range.min(), range.max(), column.dataType()));
      if (!bounds.isPresent()) {
        return false;
      }
      least.put(column.name(), bounds.get().min());
      greatest.put(column.name(), bounds.get().max());
    }
    addRow(least, count.getAsLong());
    if (!measured.isEmpty()) {
      addRow(greatest, 0);
    }
    return true;
  }

  private void addRow(Map<String, @Nullable Object> values, long weight) {
    Object[] row =
        Arrays.copyOf(
            columns.stream().map(column -> values.get(column.name())).toArray(),
            columns.size() + 1);
    row[columns.size()] = weight;
    rows.add(new GenericInternalRow(row));
  }

  boolean sparesNothing() {
    return rows.isEmpty() && !scanned.isEmpty();
  }

  /** Gives the used columns, and then the weight. */
  LogicalPlan plan(SparkSession session, Attribute weight) {
    List<Attribute> output = new ArrayList<>(columns);
    output.add(weight);
    if (scanned.isEmpty()) {
      return known(session, output);
    }
    List<NamedExpression> weighed = new ArrayList<>(columns);
    weighed.add(Exprs.standingFor(Exprs.literal(1L), weight));
    HudiTable rest = table.pinned(table.snapshot(), ScanScope.of(scanned, slice -> 0));
    return QueryPlans.union(
        Arrays.asList(
            Plans.project(weighed, Relations.withTable(relation, rest)),
            known(
                session,
                output.stream().map(Attribute::newInstance).collect(Collectors.toList()))));
  }

  private LogicalPlan known(SparkSession session, List<Attribute> output) {
    return Constructors.LINE.ofRows(
        session,
        output,
        Sessions.context(session).parallelize(rows, 1),
        (long) rows.size() * output.size() * Long.BYTES);
  }
}
