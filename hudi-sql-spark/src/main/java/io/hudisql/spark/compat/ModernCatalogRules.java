package io.hudisql.spark.compat;

import io.hudisql.planner.compat.CatalogRules;
import io.hudisql.planner.compat.Scala;
import java.net.URI;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** On Spark 3 and later. */
public final class ModernCatalogRules implements CatalogRules {

  @Override
  public StructType declared(StructType columns, String statement) {
    return new StructType(
        Arrays.stream(CharVarcharUtils.replaceCharVarcharWithStringInSchema(columns).fields())
            .map(column -> withCheckedDefault(column, statement))
            .toArray(StructField[]::new));
  }

  private static StructField withCheckedDefault(StructField column, String statement) {
    String key = ResolveDefaultColumns.CURRENT_DEFAULT_COLUMN_METADATA_KEY();
    return column.metadata().contains(key)
        ? column.withExistenceDefaultValue(
            ResolveDefaultColumns.analyze(column, statement, key).sql())
        : column;
  }

  @Override
  public StructType ofQuery(LogicalPlan query) {
    return new StructType(
        Arrays.stream(query.schema().asNullable().fields())
            .map(
                field -> {
                  StructField column =
                      DataTypes.createStructField(
                          field.name(),
                          Scala.optional(CharVarcharUtils.getRawType(field.metadata()))
                              .orElse(field.dataType()),
                          true);
                  StructField stored =
                      CharVarcharUtils.replaceCharVarcharWithStringInSchema(
                              new StructType().add(column))
                          .fields()[0];
                  return Scala.optional(field.getComment()).map(stored::withComment).orElse(stored);
                })
            .toArray(StructField[]::new));
  }

  @Override
  public TableIdentifier qualified(SessionCatalog catalog, TableIdentifier name) {
    return catalog.qualifyIdentifier(name);
  }

  @Override
  public URI location(SessionCatalog catalog, URI given, String database) {
    return catalog.makeQualifiedTablePath(given, database);
  }
}
