package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.scan.PlannedTable;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.scan.TableReader;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.RowAddress;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.table.keys.PartitionPaths;
import io.hudisql.table.snapshot.TableSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** The table that a statement changes, with the attributes by which its expressions know it. */
public final class Target {
  private final LogicalPlan relation;
  private final PlannedTable table;
  private final List<AttributeReference> columns;
  private final List<AttributeReference> all;
  private final AttributeReference slice =
      Exprs.attribute(RowAddress.SLICE, DataTypes.IntegerType, false);
  private final AttributeReference position =
      Exprs.attribute(RowAddress.POSITION, DataTypes.LongType, false);

  public Target(LogicalPlan relation) {
    this.relation = relation;
    table = TableReader.LINE.tableOf(relation).get();
    all = table.withMetaColumns(relation);
    columns = new ArrayList<>(all.subList(0, table.tableSchema().columns().length()));
    all.add(slice);
    all.add(position);
  }

  /** The same table under attributes of its own. */
  public Target newInstance() {
    return new Target(((MultiInstanceRelation) relation).newInstance());
  }

  public LogicalPlan relation() {
    return relation;
  }

  public PlannedTable table() {
    return table;
  }

  public TableSchema schema() {
    return table.tableSchema();
  }

  public List<AttributeReference> columns() {
    return columns;
  }

  /** The columns, the meta columns, the slice and the position. */
  public List<AttributeReference> all() {
    return all;
  }

  public Attribute slice() {
    return slice;
  }

  public Attribute position() {
    return position;
  }

  public Attribute recordKey() {
    return named(HoodieRecord.RECORD_KEY_METADATA_FIELD);
  }

  public Attribute partitionPath() {
    return named(HoodieRecord.PARTITION_PATH_METADATA_FIELD);
  }

  /** The column or meta column of exactly this name. */
  public Attribute named(String name) {
    return all.stream().filter(attribute -> attribute.name().equals(name)).findFirst().get();
  }

  public LogicalPlan scan(TableSnapshot snapshot, ScanScope scope) {
    return table.pinned(snapshot, scope).reading(all);
  }

  /** It shows how the table's writers spell keys. */
  public Optional<String> anyStoredKey(SparkSession session, TableSnapshot snapshot) {
    LogicalPlan keys =
        Plans.project(
            Collections.singletonList(recordKey()), scan(snapshot, ScanScope.unrecorded()));
    return Plans.collect(session, Plans.first(keys)).stream()
        .filter(row -> !row.isNullAt(0))
        .map(row -> row.getString(0))
        .filter(key -> !key.isEmpty())
        .findAny();
  }

  /**
   * The fields whose values tell one row from another: the key, and the visible partition columns
   * unless keys are global.
   */
  public List<FieldPath> identityFields() {
    List<FieldPath> fields = new ArrayList<>(schema().keys());
    if (!schema().definition().settings().globalIndex()
        && !new Partitioning(schema()).isGenerated()) {
      schema().partitionFields().stream()
          .filter(field -> !schema().definition().keyFields().contains(field.storedName()))
          .forEach(fields::add);
    }
    return fields;
  }

  /**
   * Those values in a row of expressions, one for each column; and the path, if a generator makes
   * it.
   */
  public List<Expression> identity(List<? extends Expression> row) {
    List<Expression> identity =
        identityFields().stream().map(field -> field.of(row)).collect(Collectors.toList());
    Partitioning partitioning = new Partitioning(schema());
    if (partitioning.isGenerated() && !schema().definition().settings().globalIndex()) {
      identity.add(row.equals(columns) ? partitionPath() : pathOf(row));
    }
    return identity;
  }

  /** The path of the partition for a row of expressions, one for each column. */
  public Expression pathOf(List<? extends Expression> row) {
    Partitioning partitioning = new Partitioning(schema());
    List<Expression> needed = new ArrayList<>();
    for (int column = 0; column < row.size(); column++) {
      int index = column;
      boolean used = partitioning.inputs().stream().anyMatch(field -> field.column() == index);
      needed.add(used ? row.get(column) : Exprs.literal(null, row.get(column).dataType()));
    }
    return new Computed(
        Scala.seq(needed),
        DataTypes.StringType,
        values -> UTF8String.fromString(partitioning.pathOf(values, 0)));
  }

  /** What the stored rows have in common among which a key is unique. */
  public Expression keyScope() {
    PartitionPaths paths = new PartitionPaths(schema().definition());
    if (paths.hasOneKeyScope()) {
      return Exprs.text("");
    }
    return schema().hiddenPartitions().isEmpty()
        ? partitionPath()
        : new Computed(
            Scala.seqOf(partitionPath()),
            DataTypes.StringType,
            path -> UTF8String.fromString(paths.keyScope(path.getString(0))));
  }

  /** The condition that a stored row has the identity of {@code row}. */
  public Expression hasIdentityOf(List<? extends Expression> row) {
    List<Expression> stored = identity(columns);
    List<Expression> given = identity(row);
    boolean keyIsNeverNull = schema().keys().size() == 1;
    return Exprs.and(
        IntStream.range(0, stored.size())
            .mapToObj(
                i ->
                    i == 0 && keyIsNeverNull
                        ? Exprs.equal(stored.get(i), given.get(i))
                        : Exprs.same(stored.get(i), given.get(i)))
            .collect(Collectors.<Expression>toList()));
  }
}
