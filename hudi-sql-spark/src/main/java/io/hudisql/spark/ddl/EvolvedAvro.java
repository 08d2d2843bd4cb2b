package io.hudisql.spark.ddl;

import io.hudisql.core.schema.Lineage;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.schema.StorableTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A table's Avro schema after a change of columns. What is not changed stays as it is, since
 * another writer may have chosen types, such as timestamps in milliseconds, that we would not.
 */
final class EvolvedAvro {
  private final Lineage lineage;
  private final List<String> retyped;

  private EvolvedAvro(Lineage lineage, List<String> retyped) {
    this.lineage = lineage;
    this.retyped = retyped;
  }

  static String of(
      TableDefinition table, StructType columns, Lineage lineage, List<String> retyped) {
    Schema before = table.schema().toAvroSchema();
    Schema fresh =
        new Schema.Parser().parse(StorableTypes.avro(columns, table.config().getTableName()));
    List<Field> fields =
        new EvolvedAvro(lineage, retyped).fields(before, fresh, columns, "", false);
    // The declared order is kept elsewhere. Leaving this one lets files be patched as before.
    int end = before.getFields().size();
    while (end > 0 && table.partitionFields().contains(before.getFields().get(end - 1).name())) {
      end--;
    }
    // Partition columns that were last stay last, as Hudi's streaming source needs.
    double placeOfNew = end - 0.5;
    fields.sort(
        Comparator.comparingDouble(
            field ->
                lineage
                    .earlierName(field.name(), field.name())
                    .flatMap(name -> named(before, name))
                    .map(earlier -> (double) earlier.pos())
                    .orElse(placeOfNew)));
    return record(before, before, fields).toString();
  }

  private List<Field> fields(
      Schema before, Schema fresh, StructType declared, String prefix, boolean moved) {
    List<Field> fields = new ArrayList<>();
    for (Field field : fresh.getFields()) {
      String path = prefix + field.name();
      Field was =
          lineage.earlierName(path, field.name()).flatMap(name -> named(before, name)).orElse(null);
      if (was == null) {
        fields.add(new Field(field, field.schema()));
        continue;
      }
      StructField column = declared.fields()[FieldPath.indexOf(declared, field.name())];
      Schema type =
          type(
              was.schema(),
              field.schema(),
              column.dataType(),
              path,
              moved || !was.name().equals(field.name()));
      boolean nullable = column.nullable() || type.isNullable();
      Field next =
          new Field(
              field.name(),
              nullable ? orNull(type) : type,
              field.doc(),
              nullable ? Field.NULL_DEFAULT_VALUE : null);
      was.getObjectProps().forEach(next::addProp);
      fields.add(next);
    }
    return fields;
  }

  /**
   * @param moved whether the path has changed. Named types are then named anew, after the path.
   */
  private Schema type(
      Schema earlier, Schema latest, DataType declared, String path, boolean moved) {
    if (StorableTypes.isListed(declared)) {
      return type(earlier, latest, StorableTypes.asList((MapType) declared), path, moved);
    }
    Schema before = notNull(earlier);
    Schema fresh = notNull(latest);
    Schema type;
    if (before.getType() != fresh.getType() || retyped.contains(path)) {
      type = retyped.contains(path) ? fresh : before;
    } else if (declared instanceof StructType) {
      type =
          record(
              moved ? fresh : before,
              before,
              fields(before, fresh, (StructType) declared, path + ".", moved));
    } else if (declared instanceof ArrayType) {
      type =
          Schema.createArray(
              type(
                  before.getElementType(),
                  fresh.getElementType(),
                  ((ArrayType) declared).elementType(),
                  path + ".element",
                  moved));
    } else if (declared instanceof MapType) {
      type =
          Schema.createMap(
              type(
                  before.getValueType(),
                  fresh.getValueType(),
                  ((MapType) declared).valueType(),
                  path + ".value",
                  moved));
    } else {
      type =
          moved
                  && before.getType() == Schema.Type.FIXED
                  && before.getFixedSize() == fresh.getFixedSize()
              ? fresh
              : before;
    }
    return earlier.isNullable() ? orNull(type) : type;
  }

  private static Schema record(Schema named, Schema before, List<Field> fields) {
    Schema record =
        Schema.createRecord(named.getName(), before.getDoc(), named.getNamespace(), false, fields);
    before.getObjectProps().forEach(record::addProp);
    return record;
  }

  private static Optional<Field> named(Schema record, String name) {
    return record.getFields().stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst();
  }

  private static List<Schema> branches(Schema type) {
    return (type.isUnion() ? type.getTypes() : Collections.singletonList(type))
        .stream()
            .filter(branch -> branch.getType() != Schema.Type.NULL)
            .collect(Collectors.toList());
  }

  private static Schema notNull(Schema type) {
    return branches(type).size() == 1 ? branches(type).get(0) : type;
  }

  private static Schema orNull(Schema type) {
    List<Schema> branches = new ArrayList<>(branches(type));
    branches.add(0, Schema.create(Schema.Type.NULL));
    return Schema.createUnion(branches);
  }
}
