package io.hudisql.planner.schema;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Scala;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A partition column that is computed from a source column, such as {@code days(ts)}. No statement
 * sees it: it is in paths, and in files for other readers.
 */
public final class PartitionTransform implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Pattern TEXT = Pattern.compile("([a-z]+)\\((?:(\\d{1,10}), )?(.+)\\)");
  static final long HOUR_MICROS = 3_600_000_000L;
  private static final long DAY_MICROS = 24 * HOUR_MICROS;

  /** That of Spark's {@code hash}, so that any Spark job can compute a bucket. */
  private static final int HASH_SEED = 42;

  private final String name;
  private final Kind kind;
  private final int amount;
  private final FieldPath source;

  /** The month or hour that was spelled last. The next row's is most often the same. */
  private transient Map.@Nullable Entry<Long, UTF8String> spelled;

  /** What it computes. */
  public enum Kind {
    YEARS("year", "years?"),
    MONTHS("month", "months?"),
    DAYS("day", "days?|date"),
    HOURS("hour", "hours?|date_hour"),
    TRUNCATE("trunc", "truncate"),
    BUCKET("bucket", "bucket");

    private final String suffix;
    private final String spellings;

    Kind(String suffix, String spellings) {
      this.suffix = suffix;
      this.spellings = spellings;
    }

    /** By any of the names that Spark and Iceberg take. */
    public static Optional<Kind> named(String name) {
      return Arrays.stream(values())
          .filter(kind -> name.matches("(?i)" + kind.spellings))
          .findAny();
    }

    public boolean takesAmount() {
      return this == TRUNCATE || this == BUCKET;
    }

    /** The one spelling that is stored and compared. */
    public String text(int amount, String column) {
      return name().toLowerCase(Locale.ROOT)
          + "("
          + (takesAmount() ? amount + ", " : "")
          + column
          + ")";
    }
  }

  private PartitionTransform(String name, Kind kind, int amount, FieldPath source) {
    this.name = name;
    this.kind = kind;
    this.amount = amount;
    this.source = source;
  }

  /** Those of a table, on these columns. */
  public static List<PartitionTransform> of(Definition table, StructType columns) {
    List<PartitionTransform> all = new ArrayList<>();
    table
        .hiddenPartitions()
        .forEach((name, text) -> all.add(parse(text, columns, usual -> name).get()));
    return all;
  }

  /**
   * Takes the transforms out of a new table's PARTITIONED BY, and leaves the name of a hidden
   * column in the place of each.
   */
  public static List<PartitionTransform> takeFrom(List<String> partitionedBy, StructType columns) {
    List<PartitionTransform> all = new ArrayList<>();
    for (int level = 0; level < partitionedBy.size(); level++) {
      String text = partitionedBy.get(level);
      Optional<PartitionTransform> found =
          FieldPath.find(columns, text).isPresent()
              ? Optional.empty()
              : parse(text, columns, usual -> freeName(usual, addedTo(columns, all)));
      if (found.isPresent()) {
        if (all.stream().anyMatch(other -> other.toString().equals(found.get().toString()))) {
          throw invalid(text, "it is named twice");
        }
        all.add(found.get());
        partitionedBy.set(level, found.get().name);
      }
    }
    return all;
  }

  private static String freeName(String name, StructType taken) {
    return FieldPath.indexOf(taken, name) < 0 ? name : freeName(name + "_", taken);
  }

  /** What {@link Definition#hiddenPartitions} reads. */
  public static String setting(List<PartitionTransform> transforms) {
    return transforms.stream()
        .map(each -> each.name + "=" + each)
        .collect(Collectors.joining("\n"));
  }

  /**
   * Nothing unless the text is a {@link Kind#text}.
   *
   * @param naming gives the hidden column's name, from the usual one
   */
  private static Optional<PartitionTransform> parse(
      String text, StructType columns, UnaryOperator<String> naming) {
    Matcher parts = TEXT.matcher(text);
    Kind kind = parts.matches() ? Kind.named(parts.group(1)).orElse(null) : null;
    if (kind == null || kind.takesAmount() != (parts.group(2) != null)) {
      return Optional.empty();
    }
    FieldPath source =
        FieldPath.find(columns, parts.group(3))
            .orElseThrow(
                () ->
                    invalid(
                        text,
                        "there is no such column among " + Arrays.toString(columns.fieldNames())));
    if (!takes(kind, source.type())) {
      throw invalid(text, "it cannot be computed from a column of type " + source.type().sql());
    }
    String usual = source.name().replaceAll("\\W", "_").replaceFirst("^(?=\\d)", "_");
    return Optional.of(
        new PartitionTransform(
            naming.apply(usual + "_" + kind.suffix),
            kind,
            kind.takesAmount() ? Integer.parseInt(parts.group(2)) : 0,
            source));
  }

  public static HudiSqlException invalid(String text, String reason) {
    return ErrorClass.HUDI_INVALID_PROPERTY.with("PARTITIONED BY", text, reason);
  }

  private static boolean takes(Kind kind, DataType type) {
    boolean dated = type instanceof DateType || StorableTypes.isTimestamp(type);
    boolean cut =
        type instanceof IntegralType || type instanceof DecimalType || type instanceof StringType;
    switch (kind) {
      case HOURS:
        return StorableTypes.isTimestamp(type);
      case TRUNCATE:
        return cut;
      case BUCKET:
        return cut || dated || type instanceof BinaryType;
      default:
        return dated;
    }
  }

  /** The columns as other readers have them: these, and then the hidden ones. */
  public static StructType addedTo(StructType columns, List<PartitionTransform> transforms) {
    StructType all = columns;
    for (PartitionTransform transform : transforms) {
      if (FieldPath.indexOf(columns, transform.name) >= 0) {
        throw ErrorClass.HUDI_COLUMN_NOT_STORABLE.with(
            transform.name, "the hidden partition column of " + transform + " has that name");
      }
      all = all.add(transform.name, transform.type());
    }
    return all;
  }

  /** The hidden column's. */
  public String name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  /** The number of buckets, or the width to truncate to. */
  public int amount() {
    return amount;
  }

  public FieldPath source() {
    return source;
  }

  public DataType type() {
    switch (kind) {
      case DAYS:
        return DataTypes.DateType;
      case MONTHS:
      case HOURS:
        return DataTypes.StringType;
      case TRUNCATE:
        return StorableTypes.stored(source.type());
      default:
        return DataTypes.IntegerType;
    }
  }

  /** The hidden column, for a row of expressions. */
  public Expression of(List<? extends Expression> row) {
    return from(source.of(row));
  }

  /** The same, for an expression of the source's type. */
  public Expression from(Expression value) {
    return new Computed(
        Scala.seqOf(value), type(), arguments -> apply(arguments.get(0, source.type())));
  }

  /** The hidden column's value in a row whose columns start at {@code offset}. */
  @Nullable Object valueIn(InternalRow row, int offset) {
    return apply(source.get(row, offset));
  }

  /** The same in a row that has the source's column at this place. */
  public @Nullable Object valueAt(InternalRow row, int ordinal) {
    return valueIn(row, ordinal - source.column());
  }

  /** The hidden column's value for one of the source's. Both are in Catalyst's types. */
  public @Nullable Object apply(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    switch (kind) {
      case YEARS:
        return LocalDate.ofEpochDay(day(value)).getYear();
      case MONTHS:
        long day = day(value);
        return spelled(day - LocalDate.ofEpochDay(day).getDayOfMonth() + 1);
      case DAYS:
        return day(value);
      case HOURS:
        return spelled(Math.floorDiv((Long) value, HOUR_MICROS));
      case TRUNCATE:
        return truncated(value);
      default:
        return Math.floorMod(hash(value), amount);
    }
  }

  private static int day(Object time) {
    return time instanceof Long ? (int) Math.floorDiv((Long) time, DAY_MICROS) : (Integer) time;
  }

  /**
   * @param start the month's first day, or the hour, counted from 1970
   */
  private UTF8String spelled(long start) {
    Map.Entry<Long, UTF8String> last = spelled;
    if (last == null || last.getKey() != start) {
      String text;
      if (kind == Kind.MONTHS) {
        String date = LocalDate.ofEpochDay(start).toString();
        text = date.substring(0, date.length() - "-01".length());
      } else {
        long hour = Math.floorMod(start, 24L);
        text = LocalDate.ofEpochDay(Math.floorDiv(start, 24L)) + (hour < 10 ? "-0" : "-") + hour;
      }
      last = new AbstractMap.SimpleImmutableEntry<>(start, UTF8String.fromString(text));
      spelled = last;
    }
    return last.getValue();
  }

  /** A number whose multiple lies below its type goes to the type's least value. */
  private @Nullable Object truncated(Object value) {
    if (value instanceof UTF8String) {
      // A path cannot tell '' from NULL.
      return ((UTF8String) value).numBytes() == 0
          ? null
          : ((UTF8String) value).substring(0, amount);
    }
    if (value instanceof Decimal) {
      BigInteger digits = unscaled((Decimal) value);
      return decimal(digits.subtract(digits.mod(BigInteger.valueOf(amount))));
    }
    long number = ((Number) value).longValue();
    long multiple = number - Math.floorMod(number, (long) amount);
    if (source.type() instanceof LongType) {
      return multiple > number ? Long.MIN_VALUE : multiple;
    }
    return (int) Math.max(Integer.MIN_VALUE, multiple);
  }

  BigInteger unscaled(Decimal value) {
    return value.toJavaBigDecimal().setScale(((DecimalType) source.type()).scale()).unscaledValue();
  }

  /** The nearest value of the source's type. */
  Decimal decimal(BigInteger digits) {
    DecimalType type = (DecimalType) source.type();
    BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    return Decimal.apply(
        new BigDecimal(digits.min(most).max(most.negate()), type.scale()),
        type.precision(),
        type.scale());
  }

  private int hash(Object value) {
    DataType type = source.type();
    if (value instanceof UTF8String) {
      return hash(((UTF8String) value).getBytes());
    }
    if (value instanceof Decimal) {
      BigInteger digits = unscaled((Decimal) value);
      return ((DecimalType) type).precision() <= Decimal.MAX_LONG_DIGITS()
          ? Murmur3_x86_32.hashLong(digits.longValue(), HASH_SEED)
          : hash(digits.toByteArray());
    }
    if (value instanceof byte[]) {
      return Murmur3_x86_32.hashUnsafeBytes(
          value, Platform.BYTE_ARRAY_OFFSET, ((byte[]) value).length, HASH_SEED);
    }
    return type.defaultSize() == Long.BYTES
        ? Murmur3_x86_32.hashLong(((Number) value).longValue(), HASH_SEED)
        : Murmur3_x86_32.hashInt(((Number) value).intValue(), HASH_SEED);
  }

  /** The value that a folder spells. It throws, or gives null, if the text is none. */
  public @Nullable Object valueOf(String text) {
    return kind == Kind.DAYS
        ? (Object) Math.toIntExact(LocalDate.parse(text).toEpochDay())
        : Exprs.cast(Exprs.text(text), type(), "UTC", false).eval(InternalRow.empty());
  }

  @Override
  public String toString() {
    return kind.text(amount, source.storedName());
  }
}
