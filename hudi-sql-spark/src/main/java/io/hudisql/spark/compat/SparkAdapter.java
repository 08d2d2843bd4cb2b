package io.hudisql.spark.compat;

import io.hudisql.planner.compat.DelegatingParser;
import io.hudisql.table.library.Implementations;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceTable;
import org.apache.spark.sql.catalyst.plans.logical.TableSpecBase;
import org.apache.spark.sql.types.StructType;

/**
 * The calls that Spark 3.5 and Spark 4 spell in their own ways. Each line's module implements it.
 */
public interface SparkAdapter {
  SparkAdapter LINE = Implementations.of(SparkAdapter.class);

  /** The session as Spark's internals take it, which from 4.0 on is a subclass. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <S extends SparkSession> S classic(SparkSession session) {
    return (S) session;
  }

  /** The coordinates of the Hudi 1.2 bundle for this line. */
  String hudiBundle();

  SparkSession copy(SparkSession session);

  Column column(Expression expression);

  boolean changesNullability(LogicalPlan alter);

  /** Whether a procedure's name starts with a catalog whose procedures Spark itself calls. */
  default boolean namesProcedureCatalog(SparkSession session, List<String> name) {
    return false;
  }

  /** Whether this is Spark's own CALL, of a catalog that has no procedures. */
  default boolean isCallWithoutCatalog(SparkSession session, LogicalPlan parsed) {
    return false;
  }

  Dataset<Row> dataset(SparkSession session, LogicalPlan plan);

  LogicalPlan asCreate(ReplaceTable replace, TableSpecBase spec);

  ParseException syntaxError(
      String sql, int line, int position, String problem, Map<String, String> parameters);

  public default ParserInterface completed(DelegatingParser parser) {
    return parser;
  }

  /**
   * A slice's merged records. Each line's release of Hudi has its own class to build the reader.
   */
  <T> ClosableIterator<T> records(
      HoodieReaderContext<T> context,
      HoodieTableMetaClient table,
      String latestCommit,
      FileSlice slice,
      HoodieSchema schema,
      TypedProperties properties)
      throws IOException;

  default StructType routineParameters(ParserInterface parser, String sql) throws ParseException {
    throw new UnsupportedOperationException("This Spark has no functions defined in SQL");
  }

  default boolean hasVariants() {
    return false;
  }

  /** The two parts of a VARIANT: its metadata, then its value. */
  default InternalRow variantParts(SpecializedGetters parent, int ordinal) {
    throw new UnsupportedOperationException("This Spark has no VARIANT");
  }

  default Object variantOf(String json) {
    throw new UnsupportedOperationException("This Spark has no VARIANT");
  }
}
