package io.hudisql.planner.plan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.planner.stage.StagedSource;
import io.hudisql.planner.statement.Clause.When;
import io.hudisql.planner.statement.JoinKeys;
import io.hudisql.planner.statement.RowStatement;
import io.hudisql.planner.statement.Target;
import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampType;

/** The stored rows that a source may match, as far as the hashes of its keys tell. */
final class Matches {
  private static final long MOST_BYTES_IN_MEMORY = 128 << 20;

  /** A row's address, and its entry in a hash table. */
  private static final int BYTES_PER_ROW = 96;

  private final RowStatement statement;
  private final Target target;
  private final List<Expression> stored = new ArrayList<>();
  private final List<Expression> given = new ArrayList<>();
  private final boolean hashesAllKeys;

  Matches(RowStatement statement, JoinKeys keys) {
    this.statement = statement;
    this.target = statement.target();
    for (int key = 0; key < keys.targetSides().size(); key++) {
      if (!statement.has(When.NOT_MATCHED_BY_SOURCE)
          && isHashable(keys.targetSides().get(key), keys.sourceSides().get(key))) {
        stored.add(keys.targetSides().get(key));
        given.add(keys.sourceSides().get(key));
      }
    }
    hashesAllKeys = stored.size() == keys.targetSides().size();
  }

  /** Whether equal values have equal hashes, and no stored row can fail to give its own. */
  private static boolean isHashable(Expression stored, Expression given) {
    DataType type = stored.dataType();
    boolean widened =
        stored instanceof Cast
            && Exprs.bare(stored) instanceof Attribute
            && Exprs.bare(stored).dataType().defaultSize() <= type.defaultSize();
    return (stored instanceof Attribute || widened)
        && type.equals(given.dataType())
        && (type instanceof IntegralType
            || type instanceof DecimalType
            || type instanceof DateType
            || type instanceof TimestampType
            || type.equals(DataTypes.StringType));
  }

  /** What the source must hash. */
  List<Expression> sourceKeys() {
    return given;
  }

  /** Most other rows fail this, which costs far less than to probe, sort or shuffle them. */
  Expression filter(StagedSource source) {
    return stored.isEmpty() ? Exprs.TRUE : source.filter(stored);
  }

  /**
   * Whether what the statement reads of them is sure to be little: a row for each key and scope,
   * with no value that is longer than the source's own.
   */
  boolean fitInMemory(StagedSource source, List<Slice> slices) {
    TableSchema schema = target.schema();
    Set<Expression> joined = canonical(stored.stream().map(Exprs::bare));
    boolean isKnown = statement.is(RowStatement.Trait.JOINS_ON_A_KEY) && hashesAllKeys;
    boolean isDeclared =
        schema.definition().createdHere()
            && !schema.keys().isEmpty()
            && joined.containsAll(columnsOf(schema.keys()));
    if (schema.definition().hasOwnMerger() || !(isKnown || isDeclared)) {
      return false;
    }
    Set<Expression> read =
        canonical(
            statement.expressions().stream().flatMap(part -> Exprs.references(part).stream()));
    read.retainAll(canonical(target.all().stream()));
    read.addAll(columnsOf(schema.orderingFields()));
    long bytes = source.rowCount() * (BYTES_PER_ROW + (long) Long.BYTES * read.size());
    read.removeAll(columnsOf(schema.partitionFields()));
    read.removeIf(column -> UnsafeRow.isMutable(column.dataType()));
    // A text key is in the hash table as its key, in the row, and perhaps in the record key.
    bytes += read.isEmpty() ? 0 : 3 * source.bytes();
    long scopes =
        isKnown || joined.containsAll(canonical(target.identity(target.columns()).stream()))
            ? 1
            : slices.stream().map(Slice::partition).distinct().count();
    return joined.containsAll(read) && bytes <= MOST_BYTES_IN_MEMORY / scopes;
  }

  private Set<Expression> columnsOf(List<FieldPath> fields) {
    return canonical(fields.stream().map(field -> field.of(target.columns())));
  }

  private static Set<Expression> canonical(Stream<? extends Expression> expressions) {
    return expressions
        .map(Expression::canonicalized)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
