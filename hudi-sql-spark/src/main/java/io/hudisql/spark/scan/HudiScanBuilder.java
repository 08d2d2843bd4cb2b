package io.hudisql.spark.scan;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.planner.scan.ScanScope;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.read.SliceReader;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Collects the columns and filters of one scan. Spark still applies every filter to the rows. */
final class HudiScanBuilder implements SupportsPushDownFilters, SupportsPushDownRequiredColumns {
  private final SparkSession session;
  private final Snapshot snapshot;
  private final TableSchema schema;
  private final ScanScope scope;
  private final List<Expression> conditions;
  private List<Filter> filters = Collections.emptyList();
  private StructType columns;

  HudiScanBuilder(
      SparkSession session,
      Snapshot snapshot,
      TableSchema schema,
      ScanScope scope,
      List<Expression> conditions) {
    this.session = session;
    this.snapshot = snapshot;
    this.schema = schema;
    this.scope = scope;
    this.conditions = conditions;
    this.columns = schema.columns();
  }

  /** What a query would ask of the table, were it to read all the columns. */
  static ScanRequest requestOf(HudiTable table) {
    return ((HudiScanBuilder) table.newScanBuilder(CaseInsensitiveStringMap.empty())).request();
  }

  @Override
  public Filter[] pushFilters(Filter[] offered) {
    filters = Arrays.asList(offered);
    return offered;
  }

  @Override
  public Filter[] pushedFilters() {
    return filters.toArray(new Filter[0]);
  }

  @Override
  public void pruneColumns(StructType required) {
    List<String> whole = SliceReader.columnsReadWhole(schema);
    columns =
        new StructType(
            Arrays.stream(required.fields())
                .map(
                    field ->
                        whole.contains(field.name()) ? schema.columns().apply(field.name()) : field)
                .toArray(StructField[]::new));
  }

  @Override
  public Scan build() {
    return new HudiScan(request());
  }

  private ScanRequest request() {
    List<Filter> inFiles =
        Sessions.conf(session).parquetFilterPushDown() ? filters : Collections.emptyList();
    return new ScanRequest(session, snapshot, schema, scope, conditions, inFiles, columns);
  }
}
