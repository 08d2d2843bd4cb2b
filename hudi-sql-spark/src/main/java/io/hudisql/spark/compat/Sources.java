package io.hudisql.spark.compat;

import java.util.Map;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTable;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** Builds what we borrow from Spark's Parquet and JDBC sources. */
public final class Sources {
  private Sources() {}

  public static JDBCOptions jdbcOptions(Map<String, String> options) {
    return new JDBCOptions(Scala.immutable(options));
  }

  public static Table jdbcTable(String name, StructType columns, JDBCOptions options) {
    return new JDBCTable(Identifier.of(new String[0], name), columns, options);
  }

  public static ParquetToSparkSchemaConverter parquetTypes() {
    return new ParquetToSparkSchemaConverter(new SQLConf());
  }

  /** Pushes down every type, ignores case, and takes dates as they are stored. */
  public static ParquetFilters parquetFilters(MessageType file) {
    return new ParquetFilters(
        file,
        true,
        true,
        true,
        true,
        10,
        false,
        new RebaseDateTime.RebaseSpec(LegacyBehaviorPolicy.CORRECTED(), Scala.none()));
  }

  public static RowToColumnConverter rowsToColumns(StructType columns) {
    return new RowToColumnConverter(columns);
  }
}
