package io.hudisql.spark.format;

import io.hudisql.planner.schema.ComputedColumns;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.setting.JobNames;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Hudi's rule for columns that a job's rows lack: an upsert must not blank them unasked. */
final class JobColumns {

  private JobColumns() {}

  static void check(JobOptions job, HudiTable table, StructType given) {
    Optional<String> missing = missing(table.tableSchema().columns(), given, "").findFirst();
    if (!missing.isPresent() || job.isOn(JobNames.RECONCILE_SCHEMA)) {
      return;
    }
    if (job.isOn(JobNames.DROP_COLUMNS)) {
      throw ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
          "drop " + missing.get() + " by the option " + JobNames.DROP_COLUMNS,
          table.name(),
          "use ALTER TABLE");
    }
    if (!job.isOn(JobNames.SET_NULL)) {
      throw ErrorClass.HUDI_SCHEMA_MISMATCH.with(
          table.name(),
          "the DataFrame lacks its column "
              + missing.get()
              + ". To write NULL there, set the option "
              + JobNames.SET_NULL);
    }
  }

  private static Stream<String> missing(DataType stored, DataType given, String prefix) {
    if (stored instanceof ArrayType && given instanceof ArrayType) {
      return missing(((ArrayType) stored).elementType(), ((ArrayType) given).elementType(), prefix);
    }
    if (stored instanceof MapType && given instanceof MapType) {
      return missing(((MapType) stored).valueType(), ((MapType) given).valueType(), prefix);
    }
    if (!(stored instanceof StructType && given instanceof StructType)) {
      return Stream.empty();
    }
    return Arrays.stream(((StructType) stored).fields())
        .flatMap(
            field -> {
              int index = FieldPath.indexOf((StructType) given, field.name());
              String path = prefix + field.name();
              if (index >= 0) {
                return missing(
                    field.dataType(), ((StructType) given).fields()[index].dataType(), path + ".");
              }
              return field.getCurrentDefaultValue().isDefined() || ComputedColumns.isComputed(field)
                  ? Stream.empty()
                  : Stream.of(path);
            });
  }
}
