package io.hudisql.spark.analysis;

import io.hudisql.planner.analysis.WriteOptions;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.statement.Target;
import io.hudisql.spark.catalog.InsertIntoCatalog;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.DmlPlans;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.table.setting.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;

/** {@code DataFrameWriter.insertInto}, with its options. */
final class InsertIntoAnalysis implements StatementRule {
  private final SparkSession session;

  InsertIntoAnalysis(SparkSession session) {
    this.session = session;
  }

  @Override
  public Optional<LogicalPlan> apply(LogicalPlan node) {
    if (!(node instanceof V2WriteCommand)) {
      return Optional.empty();
    }
    V2WriteCommand write = (V2WriteCommand) node;
    return InsertIntoCatalog.nameIn(write).map(name -> insert(name, write));
  }

  private LogicalPlan insert(List<String> name, V2WriteCommand write) {
    boolean overwrite = !(write instanceof AppendData);
    Map<String, String> options = DataFrameWrite.optionsOf(write);
    LogicalPlan named = TableLookup.resolve(session, name);
    Optional<Target> target = TargetAnalysis.hudiTable(named).flatMap(StatementRule::targetOf);
    if (!target.isPresent()) {
      // A read-optimized alias, which is refused as it is in SQL.
      return DmlPlans.insertInto(Parsing.relation(name), write.query(), overwrite);
    }
    InsertAnalysis.checkOperation(target.get());
    DataFrameWrite rows =
        new DataFrameWrite(
            session,
            target.get(),
            overwrite ? WriteOptions.ofWholeOverwrite(options) : options,
            write.query(),
            false);
    if (!overwrite) {
      return rows.append();
    }
    return WriteOptions.isDynamic(session, target.get().schema().definition(), options)
            && !Setting.REPLACE_WHERE.among(options).isPresent()
        ? rows.overwritePartitions()
        : rows.overwrite(Exprs.TRUE);
  }
}
