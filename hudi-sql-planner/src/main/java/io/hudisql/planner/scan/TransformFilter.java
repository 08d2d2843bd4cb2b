package io.hudisql.planner.scan;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.PartitionTransform;
import io.hudisql.planner.schema.PartitionTransform.Kind;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.SourceSpans;
import io.hudisql.planner.schema.TableSchema;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Judges a condition for all rows of a partition, by what its hidden columns say of their sources.
 */
final class TransformFilter {
  private final Partitioning partitioning;

  /** The fields that a path tells something of. The condition is bound to a row of them. */
  private final List<FieldPath> fields;

  private final List<String> names;
  private final Test condition;
  private boolean readsOtherColumns;

  private interface Test {
    Verdict on(Partition partition);
  }

  /** A test by one hidden column's value, which is not NULL, and its span. */
  private interface ValueTest {
    Verdict on(Object value, List<Object> span);
  }

  /** What one path says. */
  private final class Partition {
    /** By name, the fields that are the same in all its rows. */
    final Map<String, @Nullable Object> constants;

    final Map<PartitionTransform, Object> values = new HashMap<>();
    final Map<PartitionTransform, List<Object>> spans = new HashMap<>();

    Partition(String path) {
      constants = partitioning.valuesOf(path).orElseGet(HashMap::new);
      partitioning.hiddenTextsOf(path).forEach(this::note);
    }

    private void note(PartitionTransform transform, @Nullable String text) {
      if (text == null) {
        // Truncated text has '' there too.
        if (!(transform.kind() == Kind.TRUNCATE && transform.type() instanceof StringType)) {
          constants.put(transform.source().name(), null);
        }
        return;
      }
      // That character stands for bytes that are no UTF-8.
      Object value = text.contains("\ufffd") ? null : transform.valueOf(text);
      if (value != null) {
        List<Object> span = new SourceSpans(transform).of(value);
        values.put(transform, value);
        spans.put(transform, span);
        if (!span.isEmpty() && span.get(0).equals(span.get(1))) {
          constants.put(transform.source().name(), span.get(0));
        }
      }
    }
  }

  TransformFilter(TableSchema schema, Partitioning partitioning, List<Expression> conditions) {
    this.partitioning = partitioning;
    fields = partitioning.inputs();
    names = fields.stream().map(FieldPath::name).collect(Collectors.toList());
    Expression whole = Exprs.and(conditions);
    Map<Expression, Expression> bound = new HashMap<>();
    for (Attribute column : Exprs.references(whole)) {
      for (FieldPath field : fields) {
        StructField declared = schema.columns().fields()[field.column()];
        if (declared.name().equals(column.name())
            && declared.dataType().sameType(column.dataType())) {
          bound.put(
              field.of(Collections.nCopies(field.column() + 1, column)).canonicalized(),
              Exprs.bound(names.indexOf(field.name()), field.type(), true));
        }
      }
    }
    condition =
        compile(
            Exprs.rewrite(
                whole,
                part ->
                    part instanceof Attribute || part instanceof GetStructField
                        ? bound.getOrDefault(part.canonicalized(), part)
                        : part));
  }

  /** Whether the conditions depend on anything but partition columns and their sources. */
  boolean readsOtherColumns() {
    return readsOtherColumns;
  }

  Verdict on(String path) {
    try {
      return condition.on(new Partition(path));
    } catch (Exception leftToTheRows) {
      // The path is not one of ours, or an expression fails at an end that no row may be at.
      return Verdict.ANY;
    }
  }

  private Test compile(Expression test) {
    if (test instanceof And || test instanceof Or) {
      Test left = compile(test.children().head());
      Test right = compile(test.children().last());
      IntBinaryOperator connective = test instanceof And ? Math::min : Math::max;
      return partition -> left.on(partition).with(right.on(partition), connective);
    }
    if (test instanceof Not) {
      Test inner = compile(test.children().head());
      return partition -> inner.on(partition).negated();
    }
    if (!Exprs.isFunctionOf(test, Collections.emptyList())
        || Exprs.contains(test, Unevaluable.class::isInstance)) {
      readsOtherColumns = true;
      return partition -> Verdict.ANY;
    }
    List<String> read = namesIn(test);
    Map<PartitionTransform, ValueTest> byValue = new HashMap<>();
    for (PartitionTransform transform : partitioning.hidden()) {
      if (read.equals(Collections.singletonList(transform.source().name()))) {
        try {
          byValue(test, transform).ifPresent(found -> byValue.put(transform, found));
        } catch (Exception raisedIfARowReachesIt) {
          byValue.clear();
        }
      }
    }
    return partition -> {
      if (partition.constants.keySet().containsAll(read)) {
        Object outcome =
            test.eval(
                new GenericInternalRow(names.stream().map(partition.constants::get).toArray()));
        return outcome == null ? Verdict.NULL : Verdict.of((Boolean) outcome, true);
      }
      Verdict verdict = Verdict.ANY;
      for (Map.Entry<PartitionTransform, ValueTest> each : byValue.entrySet()) {
        Object value = partition.values.get(each.getKey());
        List<Object> span = partition.spans.get(each.getKey());
        if (value != null && span != null) {
          verdict = verdict.narrowed(each.getValue().on(value, span));
        }
      }
      return verdict;
    };
  }

  /** A name for each mention of a field. */
  private List<String> namesIn(Expression expression) {
    return Scala.stream(expression.collectLeaves())
        .filter(BoundReference.class::isInstance)
        .map(field -> names.get(((BoundReference) field).ordinal()))
        .collect(Collectors.toList());
  }

  /** For a test that mentions the transform's source once. */
  private Optional<ValueTest> byValue(Expression test, PartitionTransform transform) {
    List<Expression> parts = Scala.list(test.children());
    boolean flipped = test instanceof BinaryComparison && namesIn(parts.get(0)).isEmpty();
    Expression side = parts.isEmpty() ? test : parts.remove(flipped ? 1 : 0);
    if (namesIn(side).isEmpty() || !RisingExpressions.keepsOrder(side)) {
      return Optional.empty();
    }
    List<@Nullable Object> constants =
        test instanceof InSet
            ? Scala.list(((InSet) test).hset().toSeq())
            : parts.stream()
                .map(part -> part.eval(InternalRow.empty()))
                .collect(Collectors.toList());
    if ((test instanceof IsNull || test instanceof IsNotNull) && side instanceof BoundReference) {
      return Optional.of((value, span) -> Verdict.of(test instanceof IsNotNull, true));
    }
    if (test instanceof In
        || test instanceof InSet
        || test instanceof EqualTo
        || test instanceof EqualNullSafe) {
      return Optional.of(among(side, constants, transform));
    }
    Object constant = constants.size() == 1 ? constants.get(0) : null;
    if (constant == null) {
      return Optional.empty();
    }
    if (test instanceof BinaryComparison) {
      boolean less = test instanceof LessThan || test instanceof LessThanOrEqual;
      int least = test instanceof LessThan || test instanceof GreaterThan ? 1 : 0;
      Comparator<Object> order = TypeUtils.getInterpretedOrdering(side.dataType());
      Comparator<Object> towards = less == flipped ? order : order.reversed();
      return Optional.of(
          (value, span) -> {
            long passing =
                RisingExpressions.ends(side, span, names.size()).stream()
                    .filter(end -> towards.compare(end, constant) >= least)
                    .count();
            return Verdict.of(passing == 2, passing == 0 && !span.isEmpty());
          });
    }
    return side instanceof BoundReference && transform.kind() == Kind.TRUNCATE
        ? prefixIn(test, constant).map(TransformFilter::startsWith)
        : Optional.empty();
  }

  private ValueTest among(
      Expression side, List<@Nullable Object> constants, PartitionTransform transform) {
    Verdict absent = constants.removeIf(Objects::isNull) ? Verdict.NOT_TRUE : Verdict.FALSE;
    boolean widened =
        side instanceof Cast
            && side.children().head() instanceof BoundReference
            && side.dataType() instanceof IntegralType;
    if (side instanceof BoundReference || widened) {
      Set<@Nullable Object> wanted = new HashSet<>();
      for (Object constant : constants) {
        wanted.add(
            transform.apply(
                widened
                    ? new SourceSpans(transform)
                        .integral(((Number) Objects.requireNonNull(constant)).longValue())
                    : constant));
      }
      return (value, span) -> wanted.contains(value) ? Verdict.ANY : absent;
    }
    NavigableSet<Object> wanted = new TreeSet<>(TypeUtils.getInterpretedOrdering(side.dataType()));
    wanted.addAll(constants);
    return (value, span) -> {
      List<Object> ends = RisingExpressions.ends(side, span, names.size());
      return !ends.isEmpty() && wanted.subSet(ends.get(0), true, ends.get(1), true).isEmpty()
          ? absent
          : Verdict.ANY;
    };
  }

  /** A statement's conditions are not optimized, so there LIKE has not become a StartsWith. */
  private static Optional<UTF8String> prefixIn(Expression test, Object constant) {
    if (test instanceof Like && Scala.field(test, "escapeChar").equals(Optional.of('\\'))) {
      return Optional.of(constant.toString())
          .filter(pattern -> pattern.matches("[^%_\\\\\ufffd]+%"))
          .map(pattern -> UTF8String.fromString(pattern.substring(0, pattern.length() - 1)));
    }
    return test instanceof StartsWith ? Optional.of((UTF8String) constant) : Optional.empty();
  }

  private static ValueTest startsWith(UTF8String prefix) {
    return (value, span) ->
        Verdict.of(((UTF8String) value).startsWith(prefix), !prefix.startsWith((UTF8String) value));
  }
}
