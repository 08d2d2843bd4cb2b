package io.hudisql.spark.syntax;

import io.hudisql.parser.Call;
import io.hudisql.parser.Explain;
import io.hudisql.parser.Statement;
import io.hudisql.parser.TableCommand;
import io.hudisql.spark.catalog.HudiTables;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.session.Sessions;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.DescribeColumn;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.hudi.command.procedures.HoodieProcedures;

/** Tells our statements from those that Delta, Iceberg or Spark spell the same way. */
final class Ownership {
  private final SparkSession session;

  Ownership(SparkSession session) {
    this.session = session;
  }

  /** False where another parser, if it knows the statement, has the better claim. */
  boolean isSurelyOurs(Statement statement, CommandPlans plans) throws ParseException {
    if (statement instanceof Explain) {
      return isSurelyOurs(((Explain) statement).statement(), plans);
    }
    if (statement instanceof Call) {
      return HoodieProcedures.newBuilder(CommandPlans.procedureName((Call) statement)) != null;
    }
    return !(statement instanceof TableCommand)
        || isHudi(plans.tableName((TableCommand) statement));
  }

  /** Spark reads {@code DESCRIBE HISTORY t} as column t of a table called history. */
  boolean isMisread(LogicalPlan plan) {
    if (!(plan instanceof DescribeColumn)) {
      return false;
    }
    UnresolvedTableOrView table = (UnresolvedTableOrView) ((DescribeColumn) plan).relation();
    return table.multipartIdentifier().size() == 1
        && !session.catalog().tableExists(table.multipartIdentifier().head());
  }

  private boolean isHudi(List<String> name) {
    String last = name.get(name.size() - 1);
    if (name.size() == 2 && name.get(0).equalsIgnoreCase("hudi") && last.contains("/")) {
      return holdsHudiTable(last);
    }
    String catalog =
        name.size() == 3
            ? name.get(0)
            : session.sessionState().catalogManager().currentCatalog().name();
    if (name.size() > 3 || !catalog.equalsIgnoreCase(CatalogManager.SESSION_CATALOG_NAME())) {
      return false;
    }
    TableIdentifier table =
        new TableIdentifier(last, Scala.option(name.size() > 1 ? name.get(name.size() - 2) : null));
    try {
      return HudiTables.isHudi(HudiTables.entry(session, table));
    } catch (Exception notInTheSessionCatalog) {
      return false;
    }
  }

  private boolean holdsHudiTable(String location) {
    try {
      Path folder = new Path(location, HoodieTableMetaClient.METAFOLDER_NAME);
      return folder.getFileSystem(Sessions.hadoopConf(session)).exists(folder);
    } catch (IOException | IllegalArgumentException reportedByAnalysis) {
      return false;
    }
  }
}
