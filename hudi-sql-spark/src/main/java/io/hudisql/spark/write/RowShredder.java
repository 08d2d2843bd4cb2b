package io.hudisql.spark.write;

import io.hudisql.core.parquet.RowBuffer;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.core.write.FileSchemas;
import io.hudisql.core.write.RowValues;
import io.hudisql.planner.schema.TableSchema;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Adds a row's columns to a file's buffer, taking each from the changed row or else the stored one.
 */
final class RowShredder implements RowValues {
  private final Shredder[] columns;
  private final int[] changedOrdinals;
  private final int[] storedOrdinals;
  private InternalRow changed = InternalRow.empty();
  private InternalRow stored = InternalRow.empty();

  /**
   * @param written the columns to add
   * @param changedOrdinal a column's place in the changed row; negative if the stored row has it
   */
  RowShredder(
      TableSchema schema,
      Collection<String> written,
      ToIntFunction<String> changedOrdinal,
      ToIntFunction<String> storedOrdinal) {
    List<Type> fields =
        FileSchemas.whole(TableDefinition.from(schema.definition())).parquet().getFields().stream()
            .filter(field -> written.contains(field.getName()))
            .collect(Collectors.toList());
    columns =
        fields.stream()
            .map(field -> Shredder.of(schema.columns().apply(field.getName()).dataType(), field, 0))
            .toArray(Shredder[]::new);
    changedOrdinals = fields.stream().map(Type::getName).mapToInt(changedOrdinal).toArray();
    storedOrdinals = fields.stream().map(Type::getName).mapToInt(storedOrdinal).toArray();
  }

  RowValues of(InternalRow changedRow, InternalRow storedRow) {
    changed = changedRow;
    stored = storedRow;
    return this;
  }

  RowValues of(InternalRow row) {
    return of(row, row);
  }

  @Override
  public void addTo(RowBuffer rows, int firstLeaf) {
    for (int i = 0, leaf = firstLeaf; i < columns.length; leaf += columns[i++].leaves) {
      boolean isChanged = changedOrdinals[i] >= 0;
      columns[i].add(
          isChanged ? changed : stored,
          isChanged ? changedOrdinals[i] : storedOrdinals[i],
          rows,
          leaf,
          0,
          0);
    }
  }
}
