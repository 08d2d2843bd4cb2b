package io.hudisql.spark.scan;

import io.hudisql.core.error.ErrorClass;
import io.hudisql.core.setting.Setting;
import io.hudisql.core.table.TableFeatures;
import io.hudisql.spark.compat.Exprs;
import io.hudisql.spark.compat.Plans;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.schema.FieldPath;
import io.hudisql.spark.session.Sessions;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Hands a query's scan to Hudi's own reader, if the table has files that ours cannot read or the
 * session asks for something other than the latest rows. A statement's target is pinned, and so is
 * always read whole.
 */
public final class UseHudisReader extends Rule<LogicalPlan> {
  private static final String QUERY_TYPE = Setting.QUERY_TYPE.key();
  private static final String AS_OF = Setting.AS_OF_INSTANT.key();

  private final SparkSession session;

  public UseHudisReader(SparkSession session) {
    this.session = session;
  }

  /** Whether a read's options ask for something other than the latest rows. */
  public static boolean isAskedFor(Map<String, String> options) {
    return options.containsKey(AS_OF)
        || !options.getOrDefault(QUERY_TYPE, "snapshot").equalsIgnoreCase("snapshot")
        || options.getOrDefault(Setting.MERGE_TYPE.key(), "").equalsIgnoreCase("skip_merge");
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    IdentityHashMap<LogicalPlan, LogicalPlan> replaced = new IdentityHashMap<>();
    Plans.forEachNode(
        plan,
        node ->
            HudiTable.of(node)
                .filter(table -> !table.isPinned())
                .flatMap(table -> read((DataSourceV2Relation) node, table))
                .ifPresent(read -> replaced.put(node, read)));
    return replaced.isEmpty()
        ? plan
        : Plans.rewrite(plan, node -> replaced.getOrDefault(node, node));
  }

  private Optional<LogicalPlan> read(DataSourceV2Relation relation, HudiTable table) {
    Map<String, String> options = Sessions.hudiSettings(session);
    Scala.optional(session.conf().getOption(AS_OF))
        .ifPresent(instant -> options.put(AS_OF, instant));
    options.putAll(relation.options().asCaseSensitiveMap());
    if (!isAskedFor(options) && TableFeatures.isReadable(table.snapshot().definition())) {
      return Optional.empty();
    }
    // Hudi's reader changes its session's settings, and gives ORC batches under the wrong type.
    SparkSession own = Sessions.copy(session);
    own.conf().set(SQLConf.ORC_VECTORIZED_READER_ENABLED().key(), false);
    LogicalPlan read =
        own.read()
            .format("hudi")
            .options(options)
            .load(table.location())
            .queryExecution()
            .analyzed();
    List<Attribute> given = Plans.output(read);
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute wanted : Plans.output(relation)) {
      int index = FieldPath.indexOf(read.schema(), wanted.name());
      if (index < 0 && !options.containsKey(AS_OF)) {
        throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
            "read column " + wanted.name(),
            table.name(),
            "Hudi's reader does not give it under this session's "
                + QUERY_TYPE
                + ". Use format(\"hudi\").load");
      }
      Expression value =
          index < 0
              ? Exprs.literal(null, wanted.dataType())
              : Exprs.cast(
                  given.get(index),
                  wanted.dataType(),
                  Sessions.conf(session).sessionLocalTimeZone(),
                  false);
      columns.add(Exprs.standingFor(value, wanted));
    }
    return Optional.of(Plans.project(columns, read));
  }
}
