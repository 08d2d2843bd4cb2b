package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Computed;
import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.ReadNew;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What a row knows of its file, whatever the format. */
final class FileMetadata implements Computed.Body {
  /** As in Spark's file sources. */
  static final StructType TYPE =
      new StructType()
          .add("file_path", DataTypes.StringType)
          .add("file_name", DataTypes.StringType)
          .add("file_size", DataTypes.LongType)
          .add("file_modification_time", DataTypes.TimestampType);

  private static final long serialVersionUID = 1L;

  private final Fact fact;
  private UTF8String file = UTF8String.EMPTY_UTF8;
  private @Nullable Object value;

  private interface Fact extends Serializable {
    Object about(String name);
  }

  private FileMetadata(Fact fact) {
    this.fact = fact;
  }

  /** The {@link InputFile#name} of a row's file. */
  static Expression name() {
    return ofFile(DataTypes.StringType, UTF8String::fromString);
  }

  /** The same for the URI that Spark knows a file by. */
  static String nameOf(String uri) {
    return InputFile.withoutPassword(new Path(URI.create(uri)).toString());
  }

  /** The rows of these files, with {@code _metadata} as their column of this index. */
  static LogicalPlan addedTo(LogicalPlan rows, int index, List<InputFile> files) {
    Map<String, InputFile> byName =
        files.stream().collect(Collectors.toMap(InputFile::name, file -> file));
    List<NamedExpression> columns = new ArrayList<>(Plans.output(rows));
    columns.add(
        index,
        Exprs.alias(
            ofFile(TYPE, name -> describe(Objects.requireNonNull(byName.get(name), name))),
            ReadNew.METADATA));
    return Plans.project(columns, rows);
  }

  private static InternalRow describe(InputFile file) {
    String path = InputFile.withoutPassword(file.path().toUri().toString());
    return new GenericInternalRow(
        new Object[] {
          UTF8String.fromString(path),
          UTF8String.fromString(path.substring(path.lastIndexOf('/') + 1)),
          file.length(),
          TimeUnit.MILLISECONDS.toMicros(file.modified())
        });
  }

  private static Expression ofFile(DataType type, Fact fact) {
    return new Computed(Scala.seqOf(Exprs.fileName()), type, new FileMetadata(fact));
  }

  @Override
  public @Nullable Object apply(InternalRow uri) {
    if (!file.equals(uri.getUTF8String(0))) {
      file = uri.getUTF8String(0).copy();
      value = fact.about(nameOf(file.toString()));
    }
    return value;
  }
}
