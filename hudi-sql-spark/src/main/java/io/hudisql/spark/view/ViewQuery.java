package io.hudisql.spark.view;

import io.hudisql.planner.compat.Execution;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.Queries;
import io.hudisql.planner.statement.InsertedRows;
import io.hudisql.spark.ddl.ViewDefinition;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.scan.SliceView;
import io.hudisql.spark.view.algebra.Layout;
import io.hudisql.spark.view.algebra.Moment;
import io.hudisql.spark.view.algebra.NotFollowed;
import io.hudisql.table.error.ErrorClass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/** A view's query, analysed against its sources as they are now. */
final class ViewQuery {
  private final LogicalPlan query;
  private final Map<String, HudiTable> sources = new LinkedHashMap<>();

  /** Why the rows may differ although no Hudi table has changed. */
  private final Optional<String> volatility;

  private Optional<Layout> layout = Optional.empty();
  private Optional<String> obstacle;
  private final LogicalPlan stored;
  private final String fingerprint;

  /**
   * @param columns those of the query that the view shows
   * @param partitions the names of the view's partition columns
   */
  ViewQuery(
      SparkSession session,
      LogicalPlan whole,
      List<Attribute> columns,
      Collection<String> partitions) {
    query = Plans.project(columns, whole);
    Plans.forEachNode(
        query,
        node -> sourceOf(node).ifPresent(table -> sources.putIfAbsent(table.location(), table)));
    volatility = volatilityOf(query, sources.isEmpty());
    obstacle = volatility;
    try {
      if (!volatility.isPresent()) {
        Set<String> names =
            partitions.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        layout = Optional.of(new Layout(query, names));
      }
    } catch (NotFollowed limit) {
      obstacle = Optional.of(limit.reason());
    }
    LogicalPlan rows = rows(new Moment(session, new Queries(session), Collections.emptyMap()));
    stored = Plans.empty(TextLengths.kept(query, rows));
    fingerprint = Fingerprint.of(query, rows);
  }

  /** The query of a view that exists, with the columns that it was created with. */
  static ViewQuery of(SparkSession own, HudiTable view) {
    TableSchema schema = view.tableSchema();
    LogicalPlan query;
    try {
      query = analysed(own, view.name(), ViewDefinition.of(schema.definition()).query());
    } catch (Exception failure) {
      throw failure instanceof AnalysisException
          ? ErrorClass.HUDI_VIEW_BROKEN.with(view.name(), causeOf((AnalysisException) failure))
          : SparkErrors.unchecked(failure);
    }
    List<Attribute> output = TextLengths.kept(query, query);
    List<Attribute> columns = new ArrayList<>();
    for (StructField column : schema.shownColumns().fields()) {
      int place = FieldPath.indexOf(query.schema(), column.name());
      if (place < 0) {
        throw ErrorClass.HUDI_VIEW_BROKEN.with(
            view.name(), "Its query no longer gives the column " + column.name() + ".");
      }
      Attribute given = output.get(place);
      DataType was = TextLengths.typeOf(column.dataType(), column.metadata());
      DataType now = TextLengths.typeOf(given.dataType(), given.metadata());
      if (!was.sameType(now) && !was.sameType(given.dataType())) {
        throw ErrorClass.HUDI_VIEW_BROKEN.with(
            view.name(),
            String.format(
                "Its column %s is %s, and its query now gives %s.",
                column.name(), was.sql(), now.sql()));
      }
      columns.add(column.name().equals(given.name()) ? given : given.withName(column.name()));
    }
    return new ViewQuery(
        own,
        query,
        columns,
        schema.partitionFields().stream().map(FieldPath::name).collect(Collectors.toList()));
  }

  /** Without Spark's advice, which is for whoever has just typed the query. */
  private static String causeOf(AnalysisException failure) {
    return failure.getSimpleMessage().split("(?<=\\.) (?=[A-Z])|\n|; line ", 2)[0];
  }

  static LogicalPlan analysed(SparkSession own, String view, String sql) {
    LogicalPlan parsed;
    try {
      parsed = own.sessionState().sqlParser().parseQuery(sql);
    } catch (ParseException malformed) {
      throw SparkErrors.unchecked(malformed);
    }
    Temporaries.refuseInParsed(own, view, parsed);
    LogicalPlan query = Plans.prepare(own, parsed).analyzed();
    Temporaries.refuseInAnalysed(view, query);
    return InsertedRows.withoutMetaColumns(query);
  }

  /** The table, if the node reads all its latest rows. */
  private static Optional<HudiTable> sourceOf(LogicalPlan node) {
    return HudiTable.of(node)
        .filter(table -> !table.isPinned() && table.view() == SliceView.MERGED);
  }

  private static Optional<String> volatilityOf(LogicalPlan query, boolean hasNoSource) {
    List<String> reasons = new ArrayList<>();
    IdentityHashMap<LogicalPlan, String> names = new IdentityHashMap<>();
    Plans.forEachNode(
        query,
        node -> {
          if (node instanceof SubqueryAlias) {
            names.put(node.children().head(), ((SubqueryAlias) node).alias());
          }
          if (sourceOf(node).isPresent()) {
            // It lists all its meta columns as soon as the query reads one.
            return;
          }
          if (node.children().isEmpty()
              && !node.nodeName()
                  .matches("LocalRelation|OneRowRelation|Range|CTERelationRef|UnionLoopRef")) {
            String name =
                HudiTable.of(node)
                    .map(HudiTable::name)
                    .orElse(names.getOrDefault(node, node.nodeName()));
            reasons.add(
                "it reads "
                    + name
                    + (HudiTable.of(node).isPresent()
                        ? " other than at its latest version"
                        : ", which is not a Hudi table"));
          }
          for (Expression value : Scala.list(node.expressions())) {
            Scala.optional(value.find(Scala.function(ViewQuery::isVolatile)))
                .ifPresent(
                    part -> reasons.add("it uses " + part.sql() + ", which changes by itself"));
          }
        });
    if (!Execution.LINE.withNamedTimes(query).fastEquals(query)) {
      reasons.add("it uses a time such as 'today', which changes by itself");
    }
    if (hasNoSource) {
      // Only a position says which plan the rows came from.
      reasons.add("it reads no Hudi table");
    }
    return reasons.stream().findFirst();
  }

  /** A file's name changes in a compaction. */
  private static boolean isVolatile(Expression part) {
    return part instanceof Attribute
        ? ((Attribute) part).name().equals(HoodieRecord.FILENAME_METADATA_FIELD)
        : (!part.deterministic() || part.containsPattern(TreePattern.CURRENT_LIKE()))
            && Scala.<Expression>stream(part.children())
                .allMatch(
                    child ->
                        child.deterministic()
                            && !child.containsPattern(TreePattern.CURRENT_LIKE()));
  }

  /** Each once. */
  Collection<HudiTable> sources() {
    return sources.values();
  }

  Optional<String> volatility() {
    return volatility;
  }

  /** Why no refresh can be incremental, unless it has a {@link #layout}. */
  Optional<String> obstacle() {
    return obstacle;
  }

  Layout layout() {
    return layout.get();
  }

  /** The columns that the view stores, without rows. */
  LogicalPlan stored() {
    return stored;
  }

  /** What the view stores, with its bookkeeping. */
  LogicalPlan rows(Moment now) {
    return layout.isPresent()
        ? layout.get().rows(now)
        : Plans.rewrite(
            query,
            node ->
                sourceOf(node).flatMap(now::versionOf).map(at -> at.inPlaceOf(node)).orElse(node));
  }

  String fingerprint() {
    return fingerprint;
  }
}
