package io.hudisql.spark.ingest;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.table.error.ErrorClass;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The table function {@code read_new}. Its relation stands in a plan until {@link Intake} fills it.
 */
public final class ReadNew implements SupportsRead {
  public static final String NAME = "read_new";

  private final Source source;

  private ReadNew(Source source) {
    this.source = source;
  }

  public static LogicalPlan relation(Source source) {
    return DataSourceV2Relation.create(new ReadNew(source), Scala.none(), Scala.none());
  }

  static Optional<Source> sourceOf(LogicalPlan node) {
    return node instanceof DataSourceV2Relation
            && ((DataSourceV2Relation) node).table() instanceof ReadNew
        ? Optional.of(((ReadNew) ((DataSourceV2Relation) node).table()).source)
        : Optional.empty();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  @SuppressWarnings("deprecation") // Its successor, columns(), is derived from it.
  public StructType schema() {
    return source.schema();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(TableCapability.BATCH_READ);
  }

  /** Only a query that no statement of ours has taken gets this far. */
  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    throw SparkErrors.refusal(
        ErrorClass.HUDI_INVALID_ARGUMENT.with(
            NAME,
            "it can be read only by an INSERT or MERGE into a Hudi table, which stores how far it has read"));
  }
}
