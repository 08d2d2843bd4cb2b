package io.hudisql.spark.schema;

import io.hudisql.core.schema.ColumnHistory;
import io.hudisql.core.schema.ColumnIds;
import io.hudisql.planner.schema.StorableTypes;
import io.hudisql.table.definition.AvroNames;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.internal.schema.Type;
import org.apache.hudi.internal.schema.Types;
import org.apache.hudi.internal.schema.Types.Field;
import org.apache.hudi.internal.schema.Types.RecordType;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What a table's columns are called in one file, by Avro's rules and before a rename or a drop. */
public final class FileColumns {
  public static final FileColumns UNCHANGED = new FileColumns(ColumnHistory.NONE, "0");

  /** A name that no file has, for a column whose own name there is a dropped column's. */
  private static final String ABSENT = "_hoodie_absent_";

  private final ColumnHistory history;
  private final String instant;
  private final Set<String> changed;

  private FileColumns(ColumnHistory history, String instant) {
    this.history = history;
    this.instant = instant;
    this.changed = history.changedSince(instant);
  }

  /** For the file that this instant wrote. */
  public static FileColumns at(ColumnHistory history, String instant) {
    return new FileColumns(history, instant);
  }

  public static FileColumns of(ColumnHistory history, HoodieLogBlock block) {
    return at(
        history, block.getLogBlockHeader().getOrDefault(HeaderMetadataType.INSTANT_TIME, "0"));
  }

  /** The same fields and types, under the file's names. */
  public StructType inFile(StructType wanted) {
    StructType stored = StorableTypes.withStoredNames(wanted);
    return changed.isEmpty()
        ? stored
        : struct(stored, history.columns(), history.columnsAt(instant));
  }

  /** The filters that mean the same in the file. */
  public List<Filter> unaffected(List<Filter> filters) {
    return filters.stream()
        .filter(filter -> Arrays.stream(filter.references()).noneMatch(this::isAffected))
        .collect(Collectors.toList());
  }

  private boolean isAffected(String reference) {
    return !changed.isEmpty()
        && changed.stream().anyMatch(AvroNames.of(AvroNames.parts(reference))::equalsIgnoreCase);
  }

  private static StructType struct(StructType wanted, RecordType now, RecordType then) {
    return new StructType(
        Arrays.stream(wanted.fields())
            .map(
                field ->
                    ColumnIds.named(now, field.name())
                        .map(known -> field(field, known, then))
                        .orElse(field))
            .toArray(StructField[]::new));
  }

  private static StructField field(StructField wanted, Field now, RecordType then) {
    Field was = then.field(now.fieldId());
    if (was != null) {
      return DataTypes.createStructField(
          was.name(), within(wanted.dataType(), now.type(), was.type()), true);
    }
    return ColumnIds.named(then, now.name()).isPresent()
        ? DataTypes.createStructField(ABSENT + now.fieldId(), wanted.dataType(), true)
        : wanted;
  }

  private static DataType within(DataType wanted, Type now, Type then) {
    if (now.typeId() != then.typeId()) {
      return wanted;
    }
    if (wanted instanceof StructType && now instanceof RecordType) {
      return struct((StructType) wanted, (RecordType) now, (RecordType) then);
    }
    if (wanted instanceof ArrayType && now instanceof Types.ArrayType) {
      return DataTypes.createArrayType(
          within(
              ((ArrayType) wanted).elementType(),
              ((Types.ArrayType) now).elementType(),
              ((Types.ArrayType) then).elementType()));
    }
    if (wanted instanceof MapType && now instanceof Types.ArrayType) {
      ArrayType list = (ArrayType) within(StorableTypes.asList((MapType) wanted), now, then);
      StructField[] entry = ((StructType) list.elementType()).fields();
      return DataTypes.createMapType(entry[0].dataType(), entry[1].dataType());
    }
    if (wanted instanceof MapType && now instanceof Types.MapType) {
      return DataTypes.createMapType(
          DataTypes.StringType,
          within(
              ((MapType) wanted).valueType(),
              ((Types.MapType) now).valueType(),
              ((Types.MapType) then).valueType()));
    }
    return wanted;
  }
}
