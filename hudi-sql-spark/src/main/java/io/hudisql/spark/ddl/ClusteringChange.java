package io.hudisql.spark.ddl;

import io.hudisql.core.schema.Lineage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.ClusterColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.AvroNames;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.Settings;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** ALTER TABLE ... CLUSTER BY. It rewrites no file. */
public final class ClusteringChange {
  private static final String NAME = "CLUSTER BY";

  private ClusteringChange() {}

  /** Takes the parts of each column's name, and none for NONE. */
  public static LogicalPlan command(HudiTable table, List<List<String>> names) {
    TableDefinition before = TableDefinition.from(table.tableSchema().definition());
    TableDefinition after =
        before.withSchema(
            before.schemaJson(), declaring(before, names, table.tableSchema().columns()));
    return TableAction.doing(
        NAME,
        table.name(),
        session -> {
          if (!after.hasColumnsOf(before)) {
            new Redefinition(session, table, NAME).commit(after);
          }
        });
  }

  /** The settings of a table that gets these columns. CLUSTER BY follows a rename. */
  static Settings following(HudiTable table, StructType columns, Lineage lineage) {
    Definition before = table.tableSchema().definition();
    List<List<String>> names = new ArrayList<>();
    for (FieldPath field : ClusterColumns.of(table.tableSchema())) {
      List<String> now = new ArrayList<>();
      DataType parent = columns;
      for (String part : field.parts()) {
        String prefix =
            now.stream().map(name -> AvroNames.of(name) + ".").collect(Collectors.joining());
        StructField child =
            Arrays.stream(((StructType) parent).fields())
                .filter(
                    each ->
                        lineage
                            .earlierName(
                                prefix + AvroNames.of(each.name()), AvroNames.of(each.name()))
                            .filter(AvroNames.of(part)::equalsIgnoreCase)
                            .isPresent())
                .findAny()
                .orElseThrow(
                    () ->
                        ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                            "drop column " + field.name(),
                            table.name(),
                            "it is in its CLUSTER BY. Change that first"));
        now.add(child.name());
        parent = child.dataType();
      }
      names.add(now);
    }
    return declaring(before, names, columns);
  }

  private static Settings declaring(
      Definition table, List<List<String>> names, StructType columns) {
    Map<String, String> declarations = Declarations.among(table.settings().asMap());
    ClusterColumns.declare(declarations, names, columns, table.partitionFields(), table.settings());
    return table.settings().declaring(declarations);
  }
}
