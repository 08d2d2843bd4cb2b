package io.hudisql.spark.analysis;

import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.statement.Assignments;
import io.hudisql.planner.statement.Clause;
import io.hudisql.planner.statement.Clause.Action;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.ComputedValues;
import io.hudisql.planner.statement.MissingFields;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.TablePartitions;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Hudi's operations in which a DataFrame's rows say which stored rows or partitions are meant. */
final class AddressedRows {
  private final SparkSession session;
  private final Target target;
  private final LogicalPlan rows;

  AddressedRows(SparkSession session, Target target, LogicalPlan rows) {
    this.session = session;
    this.target = target;
    this.rows = rows;
  }

  /** Whether the table has no key, and the rows have the one that Hudi made up for them. */
  boolean haveMadeUpKeys() {
    TableDefinition table = TableDefinition.from(target.schema().definition());
    return !table.keyed()
        && table.hasMetaFields()
        && given(HoodieRecord.RECORD_KEY_METADATA_FIELD).isPresent();
  }

  /** For rows that {@link #haveMadeUpKeys}. */
  RowStatement upsert() {
    Assignments values = new Assignments(target);
    List<Assigned> given = assigned(target.columns());
    return new RowStatement("MERGE", target)
        .withSource(rows, sameMadeUpKey())
        .withClauses(
            Arrays.asList(
                new Clause(When.MATCHED, Exprs.TRUE, Action.UPDATE, values.forReplacement(given)),
                new Clause(When.NOT_MATCHED, Exprs.TRUE, Action.INSERT, values.forInsert(given))));
  }

  RowStatement delete() {
    List<FieldPath> identity = target.identityFields();
    if (!target.schema().definition().settings().globalIndex()) {
      identity.addAll(target.schema().partitionFields());
    }
    return new RowStatement("DELETE", target)
        .withSource(
            rows,
            target.schema().definition().keyed()
                ? target.hasIdentityOf(rowWith(identity))
                : sameMadeUpKey())
        .withClauses(
            Collections.singletonList(new Clause(When.MATCHED, Exprs.TRUE, Action.DELETE)));
  }

  /**
   * @param listed paths with commas between them, in which a star stands for any text; without
   *     them, the partitions of the rows go
   */
  RowStatement deletePartitions(@Nullable String listed) {
    if (target.schema().definition().partitionFields().isEmpty()) {
      throw ErrorClass.HUDI_INVALID_PARTITION_SPEC.with(
          target.table().name(), "it has no partitions to delete");
    }
    List<UTF8String> paths =
        (listed == null ? partitionsOfRows() : partitionsLike(listed))
            .map(UTF8String::fromString)
            .collect(Collectors.toList());
    return new RowStatement(TablePartitions.DROP, target)
        .withRemoved(paths.isEmpty() ? Exprs.FALSE : Exprs.in(target.partitionPath(), paths))
        .with(RowStatement.Trait.COUNTS_REMOVED, true);
  }

  private Stream<String> partitionsOfRows() {
    Expression path = target.pathOf(rowWith(new Partitioning(target.schema()).inputs()));
    LogicalPlan paths = Plans.project(Collections.singletonList(Exprs.alias(path, "path")), rows);
    return QueryPlans.dataset(session, paths).distinct().collectAsList().stream()
        .map(row -> row.getString(0));
  }

  private Stream<String> partitionsLike(String listed) {
    Pattern any =
        Pattern.compile(
            Arrays.stream(listed.split(",", -1))
                .map(
                    path ->
                        Arrays.stream(path.trim().split("\\*", -1))
                            .map(Pattern::quote)
                            .collect(Collectors.joining(".*")))
                .collect(Collectors.joining("|")));
    return HudiTable.from(target.table()).snapshot().partitions().stream()
        .filter(path -> any.matcher(path).matches());
  }

  private Expression sameMadeUpKey() {
    return Exprs.equal(target.recordKey(), needed(HoodieRecord.RECORD_KEY_METADATA_FIELD));
  }

  /** A value for each of the table's columns, of which only those with these fields count. */
  private List<Expression> rowWith(List<FieldPath> fields) {
    ComputedValues computed = new ComputedValues(target);
    Set<Integer> generated = new TreeSet<>();
    Set<Integer> read = new TreeSet<>();
    for (FieldPath field : fields) {
      int column = field.column();
      if (computed.isGenerated(column) && !given(target.columns().get(column).name()).isPresent()) {
        generated.add(column);
        read.addAll(computed.inputsOf(column));
      } else {
        read.add(column);
      }
    }
    List<AttributeReference> columns =
        read.stream().map(target.columns()::get).collect(Collectors.toList());
    columns.forEach(column -> needed(column.name()));
    List<Expression> row = new Assignments(target).forLookup(assigned(columns));
    generated.forEach(column -> row.set(column, computed.generated(column, row)));
    return row;
  }

  private List<Assigned> assigned(List<AttributeReference> columns) {
    List<Assigned> all = new ArrayList<>();
    for (Attribute column : columns) {
      given(column.name())
          .ifPresent(
              value ->
                  all.add(new Assigned(column, MissingFields.asNull(value, column.dataType()))));
    }
    return all;
  }

  private Optional<Attribute> given(String name) {
    int index = FieldPath.indexOf(rows.schema(), name);
    return index < 0 ? Optional.empty() : Optional.of(Plans.output(rows).get(index));
  }

  private Attribute needed(String name) {
    return given(name)
        .orElseThrow(
            () ->
                ErrorClass.HUDI_SCHEMA_MISMATCH.with(
                    target.table().name(),
                    "the DataFrame needs the column " + name + " to say what is to be deleted"));
  }
}
