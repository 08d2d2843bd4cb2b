package io.hudisql.spark.view;

import io.hudisql.planner.command.Results;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.command.LeafCommandNode;
import io.hudisql.spark.command.StatementMetrics;
import io.hudisql.spark.command.TableAction;
import io.hudisql.spark.ddl.ViewDefinition;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** REFRESH MATERIALIZED VIEW. It returns one row, for the view that it names. */
public final class RefreshCommand extends LeafCommandNode {
  private static final StructType RESULT =
      new StructType()
          .add("method", DataTypes.StringType, false)
          .add("reason", DataTypes.StringType, false)
          .merge(Results.countColumns(), true);

  private final HudiTable view;
  private final boolean full;
  private final boolean cascades;
  private final StatementMetrics metrics = new StatementMetrics();

  public RefreshCommand(HudiTable view, boolean full, boolean cascades) {
    super(view.name(), RESULT);
    this.view = ViewStatements.required(view, RefreshPlan.NAME);
    this.full = full;
    this.cascades = cascades;
  }

  @Override
  protected List<Row> execute(SparkSession session) throws IOException {
    if (cascades) {
      for (HudiTable source : upstream(session, view)) {
        refresh(session, source, new StatementMetrics());
      }
    }
    return Collections.singletonList(refresh(session, view, metrics));
  }

  private Row refresh(SparkSession session, HudiTable table, StatementMetrics shown)
      throws IOException {
    return ViewDefinition.of(table.tableSchema().definition())
        .under(session, own -> new Refresh(own, table).run(full, shown));
  }

  /** The views that this one reads, however indirectly, each after those that it reads itself. */
  private static Collection<HudiTable> upstream(SparkSession session, HudiTable view)
      throws IOException {
    Map<String, HudiTable> found = new LinkedHashMap<>();
    addSources(session, view, new HashSet<>(), found);
    return found.values();
  }

  private static void addSources(
      SparkSession session, HudiTable view, Set<String> path, Map<String, HudiTable> found)
      throws IOException {
    if (!path.add(view.location())) {
      throw ErrorClass.HUDI_INVALID_VIEW.with(view.name(), "its query reads the view itself");
    }
    for (HudiTable source :
        ViewDefinition.of(view.tableSchema().definition())
            .under(session, own -> ViewQuery.of(own, view).sources())) {
      if (MaterializedViews.isOne(source.tableSchema().definition())
          && !found.containsKey(source.location())) {
        addSources(session, source, path, found);
        found.put(source.location(), source);
      }
    }
    path.remove(view.location());
  }

  /** EXPLAIN of this statement. */
  public LogicalPlan explained(ExplainMode mode) {
    return new TableAction(
        "EXPLAIN " + RefreshPlan.NAME + " " + view.name(),
        new StructType().add("plan", DataTypes.StringType),
        session -> {
          List<HudiTable> views = new ArrayList<>();
          if (cascades) {
            views.addAll(upstream(session, view));
          }
          views.add(view);
          StringJoiner text = new StringJoiner("\n");
          for (HudiTable each : views) {
            text.add(
                ViewDefinition.of(each.tableSchema().definition())
                    .under(session, own -> new Refresh(own, each).explain(full, mode)));
          }
          return Results.row(text.toString());
        });
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.immutable(metrics.forSpark());
  }
}
