package io.hudisql.spark.ddl;

import io.hudisql.core.schema.Lineage;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.spark.ingest.Source;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.schema.DeclaredColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.InsertStarAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The columns that MERGE WITH SCHEMA EVOLUTION takes from its source. */
public final class MergeEvolution {
  private MergeEvolution() {}

  /** The table with each column and nested field that the clauses assign and it lacks. */
  public static HudiTable evolve(
      SparkSession session, HudiTable table, MergeIntoTable merge, List<String> aliases) {
    StructType source = InsertedRows.withoutMetaColumns(merge.sourceTable()).schema();
    StructType before = DeclaredColumns.asWritten(table.tableSchema().columns());
    StructType after = before;
    List<MergeAction> actions = Scala.list(merge.matchedActions());
    actions.addAll(Scala.list(merge.notMatchedActions()));
    for (MergeAction action : actions) {
      if (action instanceof UpdateStarAction || action instanceof InsertStarAction) {
        after = (StructType) union(after, Source.withoutRemarks(source));
      }
      for (Expression part : Scala.list(action.children())) {
        if (part instanceof Assignment
            && ((Assignment) part).key() instanceof UnresolvedAttribute) {
          List<String> path =
              Scala.list(((UnresolvedAttribute) ((Assignment) part).key()).nameParts());
          boolean qualified =
              path.size() > 1 && aliases.stream().anyMatch(path.get(0)::equalsIgnoreCase);
          after =
              (StructType)
                  union(
                      after,
                      only(source, path.subList(qualified ? 1 : 0, path.size()))
                          .orElse(new StructType()));
        }
      }
    }
    return changed(session, table, before, after);
  }

  /** The table with each column and nested field that it lacks and the source has. */
  public static HudiTable withColumnsOf(SparkSession session, HudiTable table, StructType source) {
    StructType before = DeclaredColumns.asWritten(table.tableSchema().columns());
    return changed(session, table, before, (StructType) union(before, source));
  }

  /**
   * As Hudi's writer does, widens each column whose type cannot hold the source's, and lets a
   * column that Avro requires be NULL if the source's may. That is a commit of its own.
   */
  public static HudiTable promote(SparkSession session, HudiTable table, StructType source)
      throws IOException {
    StructType before = DeclaredColumns.asWritten(table.tableSchema().columns());
    HoodieSchema inFiles = table.snapshot().definition().schema();
    StructField[] fields = before.fields().clone();
    for (int i = 0; i < fields.length; i++) {
      StructField column = fields[i];
      int index = FieldPath.indexOf(source, column.name());
      if (index >= 0) {
        StructField given = source.fields()[index];
        fields[i] =
            new StructField(
                column.name(),
                union(column.dataType(), given.dataType(), MergeEvolution::wider),
                column.nullable()
                    || (given.nullable()
                        && !inFiles.getField(column.name()).get().schema().isNullable()),
                column.metadata());
      }
    }
    StructType after = new StructType(fields);
    if (union(after, source).equals(union(before, source))) {
      return table;
    }
    new ColumnChange(table, DeclaredColumns.declared(after), Lineage.BY_NAME)
        .commit(session, "ALTER COLUMN");
    return table.reopened(table.handle(session).recent());
  }

  private static DataType wider(DataType stored, DataType given) {
    return Cast.canUpCast(given, CharVarcharUtils.replaceCharVarcharWithString(stored))
        ? stored
        : given;
  }

  private static HudiTable changed(
      SparkSession session, HudiTable table, StructType before, StructType after) {
    return after.equals(before)
        ? table
        : new ColumnChange(table, DeclaredColumns.declared(after), Lineage.BY_NAME)
            .changedTable(session);
  }

  /** The type cut down to one path; nothing if it lacks that. */
  private static Optional<DataType> only(DataType type, List<String> path) {
    if (path.isEmpty()) {
      return Optional.of(type);
    }
    int index = type instanceof StructType ? FieldPath.indexOf((StructType) type, path.get(0)) : -1;
    if (index < 0) {
      return Optional.empty();
    }
    StructField field = ((StructType) type).fields()[index];
    return only(field.dataType(), path.subList(1, path.size()))
        .map(inner -> new StructType().add(field.name(), inner));
  }

  private static DataType union(DataType target, DataType source) {
    return union(target, source, (stored, given) -> stored);
  }

  private static DataType union(
      DataType target, DataType source, BinaryOperator<DataType> scalars) {
    if (target instanceof StructType && source instanceof StructType) {
      List<StructField> fields = new ArrayList<>(Arrays.asList(((StructType) target).fields()));
      for (StructField field : ((StructType) source).fields()) {
        int index = FieldPath.indexOf((StructType) target, field.name());
        if (index < 0) {
          fields.add(
              DataTypes.createStructField(field.name(), field.dataType().asNullable(), true));
        } else {
          StructField known = fields.get(index);
          fields.set(
              index,
              new StructField(
                  known.name(),
                  union(known.dataType(), field.dataType(), scalars),
                  known.nullable(),
                  known.metadata()));
        }
      }
      return DataTypes.createStructType(fields);
    }
    if (target instanceof ArrayType && source instanceof ArrayType) {
      return DataTypes.createArrayType(
          union(((ArrayType) target).elementType(), ((ArrayType) source).elementType(), scalars),
          ((ArrayType) target).containsNull());
    }
    if (target instanceof MapType && source instanceof MapType) {
      MapType map = (MapType) target;
      return DataTypes.createMapType(
          map.keyType(),
          union(map.valueType(), ((MapType) source).valueType(), scalars),
          map.valueContainsNull());
    }
    return scalars.apply(target, source);
  }
}
