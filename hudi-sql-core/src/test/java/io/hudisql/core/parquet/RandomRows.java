package io.hudisql.core.parquet;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Rows in which each field has its own share of NULLs and number of distinct values. */
final class RandomRows {
  static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
      message row {
        optional binary stamp (STRING);
        required binary origin (STRING);
        required int64 id;
        optional boolean flag;
        optional int32 small;
        required int32 unsigned_small (INTEGER(32,false));
        optional int64 unsigned_big (INTEGER(64,false));
        optional float ratio;
        required double weight;
        optional int96 legacy_time;
        optional binary text (STRING);
        required binary raw;
        optional fixed_len_byte_array(3) price (DECIMAL(6,2));
        optional fixed_len_byte_array(8) total (DECIMAL(18,2));
        optional fixed_len_byte_array(11) wide (DECIMAL(25,2));
        optional binary varying (DECIMAL(30,0));
        optional fixed_len_byte_array(70) digest;
        optional group tags (LIST) { repeated group list { optional binary element (STRING); } }
        required group scores (MAP) {
          repeated group key_value {
            required binary key (STRING);
            optional group value (LIST) { repeated int32 array; }
          }
        }
        optional group address { required boolean verified; optional group geo { optional double lat; } }
      }
      """);

  private static final double[] ODD_NUMBERS = {
    0.0, -0.0, 1.5, Double.NEGATIVE_INFINITY, Double.NaN
  };
  private static final int[] CARDINALITIES = {1, 3, 12, 60, 400, Integer.MAX_VALUE};
  private static final double[] NULL_SHARES = {0, 0, 0.02, 0.5, 0.98, 1};

  private record Shape(int cardinality, double nullShare, long salt) {}

  private final Random random;
  private final Map<String, Shape> shapes = new HashMap<>();

  RandomRows(Random random) {
    this.random = random;
  }

  /** Midway, some fields change their shape, as when a dictionary stops paying. */
  List<Row> rows(int count) {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      if (i == count / 2) {
        reshape();
      }
      rows.add(group(SCHEMA));
    }
    return rows;
  }

  void reshape() {
    shapes.keySet().removeIf(name -> random.nextInt(4) == 0);
  }

  List<Object> occurrences(Type field) {
    Shape shape =
        shapes.computeIfAbsent(
            field.getName(),
            name ->
                new Shape(
                    CARDINALITIES[random.nextInt(CARDINALITIES.length)],
                    NULL_SHARES[random.nextInt(NULL_SHARES.length)],
                    random.nextLong()));
    int count =
        switch (field.getRepetition()) {
          case REQUIRED -> 1;
          case OPTIONAL -> random.nextDouble() < shape.nullShare() ? 0 : 1;
          case REPEATED -> random.nextInt(random.nextInt(50) == 0 ? 25 : 3);
        };
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      values.add(
          field.isPrimitive() ? value(field.asPrimitiveType(), shape) : group(field.asGroupType()));
    }
    return values;
  }

  private Row group(GroupType type) {
    return new Row(type.getFields().stream().map(this::occurrences).toList());
  }

  private Object value(PrimitiveType type, Shape shape) {
    Random pick = new Random(shape.salt() * (1 + random.nextInt(shape.cardinality())));
    boolean unusualField = shape.salt() % 3 == 0;
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> (Object) pick.nextBoolean();
      case INT32 -> (Object) pick.nextInt();
      case INT64 -> (Object) pick.nextLong();
      case FLOAT -> (Object) (float) number(pick, unusualField);
      case DOUBLE -> (Object) number(pick, unusualField);
      case INT96 -> bytes(pick, 12, 0);
      case FIXED_LEN_BYTE_ARRAY ->
          bytes(pick, type.getTypeLength(), unusualField ? type.getTypeLength() - 2 : 0);
      case BINARY -> binary(type, pick, unusualField);
    };
  }

  private static double number(Random pick, boolean unusualField) {
    return unusualField ? ODD_NUMBERS[pick.nextInt(ODD_NUMBERS.length)] : pick.nextGaussian();
  }

  private static Binary binary(PrimitiveType type, Random pick, boolean unusualField) {
    if (type.getLogicalTypeAnnotation()
        instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation) {
      BigInteger number = new BigInteger(pick.nextInt(90), pick);
      return Binary.fromConstantByteArray(
          (pick.nextBoolean() ? number : number.negate()).toByteArray());
    }
    if (type.getLogicalTypeAnnotation() == null) {
      return bytes(pick, pick.nextInt(12), pick.nextInt(12));
    }
    // Longer than a column index keeps, and now and then longer than a footer does.
    String prefix =
        unusualField ? "é".repeat(pick.nextInt(300) == 0 ? 2500 : 30 + pick.nextInt(5)) : "";
    return Binary.fromString(prefix + Long.toString(pick.nextLong() >>> pick.nextInt(64), 36));
  }

  private static Binary bytes(Random pick, int length, int leadingZeros) {
    byte[] bytes = new byte[length];
    pick.nextBytes(bytes);
    Arrays.fill(bytes, 0, Math.min(length, leadingZeros), (byte) 0);
    return Binary.fromConstantByteArray(bytes);
  }
}
