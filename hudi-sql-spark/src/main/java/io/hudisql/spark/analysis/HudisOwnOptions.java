package io.hudisql.spark.analysis;

import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.table.setting.Setting;
import io.hudisql.table.setting.SettingCheck;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;

/**
 * {@code format("hudi")} with a path, and a stream from a table, run Hudi's own code. That passes
 * over the options of other formats, so that a {@code replaceWhere} would replace the whole table.
 */
public final class HudisOwnOptions {
  private HudisOwnOptions() {}

  public static void check(LogicalPlan plan) {
    SparkErrors.whileAnalysing(() -> plan.find(Scala.function(HudisOwnOptions::checkNode)));
  }

  private static Object checkNode(LogicalPlan node) {
    if (node instanceof SaveIntoDataSourceCommand) {
      SaveIntoDataSourceCommand save = (SaveIntoDataSourceCommand) node;
      if (isHudis(save.dataSource())) {
        SettingCheck.WRITE_OPTION.checkForHudi(
            Scala.map(save.options()), "Write by the table's name, with saveAsTable or writeTo");
      }
    } else if (node.nodeName().equals("StreamingRelation")) {
      // Its package differs between releases.
      DataSource source = (DataSource) node.productElement(0);
      if (HudiEntries.isHudi(source.className())) {
        Map<String, String> options = Scala.map(source.options());
        Scala.optional(source.catalogTable())
            .ifPresent(entry -> Scala.map(entry.storage().properties()).forEach(options::remove));
        SettingCheck.READ_OPTION.checkForHudi(
            options,
            "Use hoodie.datasource.streaming.startOffset and "
                + Setting.INCREMENTAL_FORMAT
                + ", or read_new");
      }
    } else if (node instanceof LogicalRelation
        && ((LogicalRelation) node).relation() instanceof HadoopFsRelation) {
      HadoopFsRelation files = (HadoopFsRelation) ((LogicalRelation) node).relation();
      if (isHudis(files.location()) && ((LogicalRelation) node).catalogTable().isEmpty()) {
        // Hudi has added its settings from the session and the table, which were not given here.
        Map<String, String> options = Scala.map(files.options());
        options.keySet().removeIf(name -> name.startsWith(Setting.HUDI_PREFIX));
        SettingCheck.READ_OPTION.checkForHudi(
            options, "In place of load(path), use table(\"hudi.`path`\")");
      }
    }
    return false;
  }

  private static boolean isHudis(Object part) {
    return part.getClass().getName().startsWith("org.apache.hudi.");
  }
}
