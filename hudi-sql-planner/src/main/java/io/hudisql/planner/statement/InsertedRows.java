package io.hudisql.planner.statement;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Raise;
import io.hudisql.planner.compat.StoreAssignment;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/** Gives an INSERT's query the table's columns, in their order and types. */
public final class InsertedRows {
  private static final String BROUGHT = "_brought_";

  private final SQLConf conf;
  private final Target target;
  private final String table;
  private final Assignments assignments;
  private final ComputedValues computed;

  public InsertedRows(SparkSession session, Target target) {
    this.conf = Sessions.conf(session);
    this.target = target;
    this.table = target.table().name();
    this.assignments = new Assignments(target);
    this.computed = new ComputedValues(target);
  }

  /** The columns to which a PARTITION clause gives a value; an empty value is NULL. */
  public Map<Attribute, Expression> staticPartitions(Map<String, Optional<String>> spec) {
    Map<Attribute, Expression> fixed = new LinkedHashMap<>();
    spec.forEach(
        (name, value) -> {
          Attribute column =
              target.schema().partitionFields().stream()
                  .filter(field -> field.name().equalsIgnoreCase(name) && !field.isNested())
                  .map(field -> target.columns().get(field.column()))
                  .findAny()
                  .orElseThrow(
                      () ->
                          ErrorClass.HUDI_INVALID_PARTITION_SPEC.with(
                              table,
                              name
                                  + " is not one of its partition columns "
                                  + target.schema().definition().partitionedBy()));

          value.ifPresent(
              text ->
                  fixed.put(
                      column,
                      text.isEmpty()
                          ? Exprs.literal(null, column.dataType())
                          : StoreAssignment.LINE.forPartition(text, column, conf)));
        });
    return fixed;
  }

  /**
   * Matches the query to the listed columns, or to all but the fixed ones if none is listed. After
   * the table's columns come those of {@link #brought}.
   */
  public LogicalPlan align(
      LogicalPlan given, List<String> listed, boolean byName, Map<Attribute, Expression> fixed) {
    LogicalPlan query = listed.isEmpty() ? withoutMetaColumns(given) : given;
    List<Attribute> expected =
        listed.isEmpty() ? unlisted(query, byName, fixed) : resolve(listed, fixed);
    if (listed.isEmpty() && !byName) {
      checkOrder(query, expected);
    }
    if (byName) {
      Plans.output(query).stream()
          .filter(column -> TableSchema.isMetaColumn(column.name()))
          .findAny()
          .ifPresent(
              meta -> {
                throw ErrorClass.HUDI_META_COLUMN_ASSIGNED.with(table, meta.name());
              });
    }
    query = withTypedText(query, expected, byName);
    List<Expression> fitted = StoreAssignment.LINE.forQuery(table, expected, query, byName, conf);
    List<Alias> values = new ArrayList<>();
    List<Expression> row = new ArrayList<>();
    for (Attribute column : target.columns()) {
      int place = row.size();
      Expression value =
          expected.contains(column)
              ? fitted.get(expected.indexOf(column))
              : fixed.getOrDefault(column, absent(place));
      boolean isComputed = computed.isComputed(place);
      if (isComputed && ComputedValues.isWrittenNull(value)) {
        row.add(
            Exprs.cast(Exprs.literal(null, DataTypes.NullType), column.dataType(), "UTC", true));
      } else if (isComputed && value instanceof Literal) {
        row.add(value);
      } else {
        Alias named = Exprs.alias(assignments.checked(value, column), column.name());
        values.add(named);
        row.add(named.toAttribute());
      }
    }
    return Plans.project(stored(row), Plans.project(values, query));
  }

  /**
   * Without a list, a computed column may be left out: by name anywhere, by position at the end.
   */
  private List<Attribute> unlisted(
      LogicalPlan query, boolean byName, Map<Attribute, Expression> fixed) {
    List<Attribute> given = Plans.output(query);
    List<Attribute> expected = new ArrayList<>();
    for (int place = 0; place < target.columns().size(); place++) {
      Attribute column = target.columns().get(place);
      boolean leftOut =
          computed.isComputed(place)
              && (byName
                  ? !named(given, column.name()).isPresent()
                  : expected.size() >= given.size());
      if (!leftOut && !fixed.containsKey(column)) {
        expected.add(column);
      }
    }
    return expected;
  }

  private Expression absent(int place) {
    Attribute column = target.columns().get(place);
    return computed.isComputed(place)
        ? computed.nothing(place)
        : Exprs.cast(
            StoreAssignment.LINE.defaultOf(column),
            column.dataType(),
            conf.sessionLocalTimeZone(),
            true);
  }

  private List<Alias> stored(List<Expression> given) {
    List<Alias> stored = new ArrayList<>();
    List<Alias> brought = new ArrayList<>();
    for (Expression value : computed.inserted(given)) {
      int place = stored.size();
      Attribute column = computed.declared(place);
      Expression whole = computed.isComputed(place) ? assignments.checked(value, column) : value;
      stored.add(
          Exprs.alias(withOrderingValue(assignments.stored(whole, place), place), column.name()));
      if (computed.isComputed(place)
          && !computed.isGenerated(place)
          && !given.get(place).equals(computed.nothing(place))) {
        brought.add(Exprs.alias(given.get(place), BROUGHT + place));
      }
    }
    stored.addAll(brought);
    return stored;
  }

  /** The value that the query gives an identity column, before NULL is replaced by a new one. */
  static Optional<Attribute> brought(LogicalPlan aligned, Target target, int column) {
    return Plans.output(aligned).stream()
        .skip(target.columns().size())
        .filter(extra -> extra.name().equals(BROUGHT + column))
        .findAny();
  }

  private LogicalPlan withTypedText(LogicalPlan query, List<Attribute> expected, boolean byName) {
    TextConstants constants =
        new TextConstants(conf, target, Collections.singletonList(query), byName);
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute given : Plans.output(query)) {
      Optional<Attribute> column =
          byName
              ? named(expected, given.name())
              : columns.size() < expected.size()
                  ? Optional.of(expected.get(columns.size()))
                  : Optional.empty();
      Expression value = column.map(wanted -> constants.typed(given, wanted)).orElse(given);
      columns.add(value.equals(given) ? given : Exprs.alias(value, given.name()));
    }
    return columns.stream().allMatch(Attribute.class::isInstance)
        ? query
        : Plans.project(columns, query);
  }

  private Optional<Attribute> named(List<? extends Attribute> columns, String name) {
    return columns.stream()
        .filter(column -> (Boolean) conf.resolver().apply(column.name(), name))
        .findAny()
        .map(Attribute.class::cast);
  }

  /** Checked here too, since a row without one would otherwise just lose to another. */
  private Expression withOrderingValue(Expression value, int column) {
    return target.schema().orderingFields().stream()
        .filter(field -> field.column() == column && !field.isNested())
        .findAny()
        .map(field -> Raise.ifNull(value, table, field.name(), "it is the ordering field"))
        .orElse(value);
  }

  /** Hudi's own reader shows all five meta columns in {@code *}; they are not the user's data. */
  public static LogicalPlan withoutMetaColumns(LogicalPlan query) {
    List<Attribute> columns = Plans.output(query);
    boolean hasAll =
        columns.stream()
            .map(Attribute::name)
            .collect(Collectors.toList())
            .containsAll(HoodieRecord.HOODIE_META_COLUMNS);
    return hasAll
        ? Plans.project(
            columns.stream()
                .filter(column -> !TableSchema.isMetaColumn(column.name()))
                .collect(Collectors.toList()),
            query)
        : query;
  }

  private List<Attribute> resolve(List<String> names, Map<Attribute, Expression> fixed) {
    StoreAssignment.LINE.checkDistinct(names, conf);
    List<Attribute> columns = new ArrayList<>();
    for (String name : names) {
      if (TableSchema.isMetaColumn(name)) {
        throw ErrorClass.HUDI_META_COLUMN_ASSIGNED.with(table, name);
      }
      Attribute column =
          named(target.columns(), name)
              .orElseThrow(
                  () ->
                      StoreAssignment.LINE.noSuchColumn(
                          name,
                          Arrays.asList(target.schema().columns().fieldNames()),
                          target.relation().origin()));
      if (fixed.containsKey(column)) {
        throw ErrorClass.HUDI_INVALID_PARTITION_SPEC.with(
            table, name + " has a value there, and is in the column list too");
      }
      columns.add(column);
    }
    return columns;
  }

  /** Spark would match such a query by position and Hudi by name. */
  private void checkOrder(LogicalPlan query, List<Attribute> expected) {
    List<String> given = lowerNames(Plans.output(query));
    List<String> declared = lowerNames(expected);
    if (!given.equals(declared) && given.size() == declared.size() && given.containsAll(declared)) {
      throw ErrorClass.HUDI_AMBIGUOUS_COLUMN_ORDER.with(table, given + " for " + declared);
    }
  }

  private static List<String> lowerNames(List<Attribute> columns) {
    return columns.stream()
        .map(column -> column.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.toList());
  }
}
