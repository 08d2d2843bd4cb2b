package io.hudisql.spark.scan;

import io.hudisql.planner.schema.PartitionTransform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;

/**
 * A table with partition transforms, as DESCRIBE shows it. {@link HudiTable} leaves those out,
 * since Spark's {@code listColumns} fails on them.
 */
public final class DescribedTable implements SupportsMetadataColumns {
  private final HudiTable table;

  public DescribedTable(HudiTable table) {
    this.table = table;
  }

  @Override
  public Transform[] partitioning() {
    List<Transform> all = new ArrayList<>(Arrays.asList(table.partitioning()));
    for (PartitionTransform hidden : table.tableSchema().hiddenPartitions()) {
      String name = hidden.kind().name().toLowerCase(Locale.ROOT);
      NamedReference source = Expressions.column(hidden.source().sql());
      all.add(
          table.tableSchema().definition().partitionFields().indexOf(hidden.name()),
          hidden.kind().takesAmount()
              ? Expressions.apply(name, Expressions.literal(hidden.amount()), source)
              : Expressions.apply(name, source));
    }
    return all.toArray(new Transform[0]);
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Its successor, columns(), is derived from it.
  public StructType schema() {
    return table.schema();
  }

  @Override
  public Map<String, String> properties() {
    return table.properties();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Collections.emptySet();
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return table.metadataColumns();
  }
}
