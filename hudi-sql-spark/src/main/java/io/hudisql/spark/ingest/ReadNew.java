package io.hudisql.spark.ingest;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.error.ErrorClass;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * The table function {@code read_new}. Its relation stands in a plan until {@link Intake} fills it.
 */
public final class ReadNew implements SupportsRead, SupportsMetadataColumns {
  public static final String NAME = "read_new";
  public static final String METADATA = "_metadata";

  private final Source source;
  private final @Nullable Target destination;

  private ReadNew(Source source, @Nullable Target destination) {
    this.source = source;
    this.destination = destination;
  }

  public static LogicalPlan relation(Source source) {
    return relation(source, null);
  }

  /** The relation in the query of a COPY INTO, which knows that statement's table. */
  public static LogicalPlan relation(Source source, @Nullable Target destination) {
    return DataSourceV2Relation.create(
        new ReadNew(source, destination), Scala.none(), Scala.none());
  }

  public static Optional<Target> destinationOf(LogicalPlan node) {
    return in(node).map(table -> table.destination);
  }

  public static Optional<Source> sourceOf(LogicalPlan node) {
    return in(node).map(table -> table.source);
  }

  private static Optional<ReadNew> in(LogicalPlan node) {
    return node instanceof DataSourceV2Relation
            && ((DataSourceV2Relation) node).table() instanceof ReadNew
        ? Optional.of((ReadNew) ((DataSourceV2Relation) node).table())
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
  public MetadataColumn[] metadataColumns() {
    return source
        .metadata()
        .map(type -> new MetadataColumn[] {new Hidden(type)})
        .orElse(new MetadataColumn[0]);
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

  private static final class Hidden implements MetadataColumn {
    private final StructType type;

    Hidden(StructType type) {
      this.type = type;
    }

    @Override
    public String name() {
      return METADATA;
    }

    @Override
    public DataType dataType() {
      return type;
    }
  }
}
