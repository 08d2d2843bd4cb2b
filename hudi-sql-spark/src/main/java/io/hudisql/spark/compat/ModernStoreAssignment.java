package io.hudisql.spark.compat;

import io.hudisql.planner.compat.Assigned;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkCall;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.planner.compat.StoreAssignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.Origin;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.errors.QueryCompilationErrors;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType$;
import org.apache.spark.sql.util.SchemaUtils;
import org.jspecify.annotations.Nullable;

/** Calls Spark's own rules. */
public final class ModernStoreAssignment implements StoreAssignment {
  /** How Spark 4.1 and later are told that a missing column takes its DEFAULT. */
  private static final @Nullable Object FILL_DEFAULTS =
      Scala.object(
              "org.apache.spark.sql.catalyst.analysis.TableOutputResolver$DefaultValueFillMode$")
          .flatMap(modes -> Scala.field(modes, "FILL"))
          .orElse(null);

  @Override
  public List<Expression> forUpdate(
      String table, List<AttributeReference> columns, List<Assigned> assignments) {
    return values(
        table,
        () ->
            SparkCall.ALIGN_UPDATE.call(
                Scala.seq(columns), Scala.seq(sparks(assignments)), false, false));
  }

  @Override
  public List<Expression> forInsert(
      String table, List<AttributeReference> columns, List<Assigned> assignments) {
    return values(
        table,
        () -> SparkCall.ALIGN_INSERT.call(Scala.seq(columns), Scala.seq(sparks(assignments))));
  }

  private static List<Assignment> sparks(List<Assigned> assignments) {
    return assignments.stream()
        .map(each -> new Assignment(each.key(), each.value()))
        .collect(Collectors.toList());
  }

  /** Spark aligns assignments without knowing their table, and its errors name that as ``. */
  private static List<Expression> values(
      String table, Callable<scala.collection.Seq<Assignment>> aligned) {
    try {
      return Scala.stream(aligned.call())
          .map(each -> withOwnErrors(each.value()))
          .collect(Collectors.toList());
    } catch (AnalysisException refusal) {
      Map<String, String> parameters = Scala.map(refusal.messageParameters());
      throw SparkErrors.unchecked(
          parameters.replace("tableName", QueryCompilationErrors.toSQLId(table)) == null
              ? refusal
              : new AnalysisException(refusal.errorClass().get(), Scala.immutable(parameters)));
    } catch (Exception other) {
      throw SparkErrors.unchecked(other);
    }
  }

  @Override
  public List<Expression> forQuery(
      String table, List<Attribute> expected, LogicalPlan query, boolean byName, SQLConf conf) {
    List<Attribute> columns = new ArrayList<>(expected);
    if (byName) {
      columns.replaceAll(column -> isIn(query, column, conf) ? column : asText(column));
    }
    LogicalPlan resolved =
        SparkCall.ALIGN_QUERY.call(
            table, Scala.seq(columns), query, byName, conf, true, FILL_DEFAULTS);
    if (resolved == query) {
      return new ArrayList<>(Plans.output(query));
    }
    List<Expression> values = new ArrayList<>();
    for (Object value : Scala.list(((Project) resolved).projectList())) {
      Attribute column = expected.get(values.size());
      Expression fitted = unlessItFits(withOwnErrors((Expression) value), column);
      values.add(byName && !isIn(query, column, conf) ? padded(fitted, column) : fitted);
    }
    return values;
  }

  private static boolean isIn(LogicalPlan query, Attribute column, SQLConf conf) {
    return Plans.output(query).stream()
        .anyMatch(given -> (Boolean) conf.resolver().apply(given.name(), column.name()));
  }

  /** Spark would find that no DEFAULT fits a CHAR or VARCHAR. */
  private static Attribute asText(Attribute column) {
    return CharVarcharUtils.cleanAttrMetadata((AttributeReference) column);
  }

  /** Spark builds a struct or a map anew even if it fits, with functions that it cannot compile. */
  private static Expression unlessItFits(Expression rebuilt, Attribute column) {
    List<Attribute> given = Scala.list(rebuilt.references().toSeq());
    return given.size() == 1
            && !(column.dataType() instanceof AtomicType)
            && CharVarcharUtils.getRawType(column.metadata()).isEmpty()
            && DataType$.MODULE$.equalsIgnoreCompatibleNullability(
                given.get(0).dataType(), column.dataType())
        ? given.get(0)
        : rebuilt;
  }

  @Override
  public Expression forPartition(String text, Attribute column, SQLConf conf) {
    boolean strict = !conf.storeAssignmentPolicy().toString().equals("LEGACY");
    return CharVarcharUtils.stringLengthCheck(
        Exprs.cast(Exprs.text(text), column.dataType(), conf.sessionLocalTimeZone(), strict),
        column);
  }

  @Override
  public Expression defaultOf(Attribute column) {
    return padded(
        withoutAliases(ResolveDefaultColumns.getDefaultValueExprOrNullLit(column)), column);
  }

  /** Spark gives the DEFAULT of a CHAR as it was written. */
  private static Expression padded(Expression byDefault, Attribute column) {
    return column.metadata().contains(ResolveDefaultColumns.CURRENT_DEFAULT_COLUMN_METADATA_KEY())
        ? CharVarcharUtils.stringLengthCheck(byDefault, column)
        : byDefault;
  }

  @Override
  public void checkDistinct(List<String> columns, SQLConf conf) {
    SchemaUtils.checkColumnNameDuplication(Scala.seq(columns), conf.resolver());
  }

  @Override
  public RuntimeException noSuchColumn(String name, List<String> columns, Origin place) {
    return SparkErrors.unchecked(
        QueryCompilationErrors.unresolvedAttributeError(
            "UNRESOLVED_COLUMN", name, Scala.seq(columns), place));
  }

  /** Spark's overflow check would report any arithmetic error inside the value as an overflow. */
  private static Expression withOwnErrors(Expression value) {
    return Exprs.rewrite(
        withoutAliases(value),
        part ->
            part instanceof CheckOverflowInTableInsert
                    && Scala.stream(part.children().head().children())
                        .anyMatch(cast -> cast.children().nonEmpty())
                ? part.children().head()
                : part);
  }

  private static Expression withoutAliases(Expression value) {
    return Exprs.rewrite(value, part -> part instanceof Alias ? ((Alias) part).child() : part);
  }
}
