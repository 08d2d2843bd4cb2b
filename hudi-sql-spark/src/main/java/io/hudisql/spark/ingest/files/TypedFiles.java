package io.hudisql.spark.ingest.files;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.stage.RowFaults;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.SourceOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Parquet, ORC and Avro, through Spark's readers. Those would give all files the schema of one, and
 * drop what the others add, so files are read in groups of one schema.
 */
final class TypedFiles implements SourceFormat {
  private final SparkSession session;
  private final String format;
  private final Map<String, String> forSpark;

  TypedFiles(SparkSession session, String format, SourceOptions options) {
    this.session = session;
    this.format = format;
    forSpark =
        format.equals("orc")
            ? Collections.emptyMap()
            : options.matching(
                format.equals("avro") ? "datetimeRebaseMode" : "(datetime|int96)RebaseMode");
  }

  @Override
  public StructType infer(List<InputFile> files, Reading known) {
    List<StructType> schemas =
        groups(files, file -> "").stream()
            .map(group -> load(group.subList(0, 1)).schema())
            .collect(Collectors.toList());
    try {
      return union(schemas);
    } catch (Exception noCommonType) {
      // Reading then names the values that do not fit.
      schemas.replaceAll(schema -> withKnownTypes(schema, known));
      return union(schemas);
    }
  }

  /** Each column of any of the schemas, in a type that holds all of its values. */
  private StructType union(List<StructType> schemas) {
    return schemas.stream()
        .map(schema -> session.createDataFrame(Collections.<Row>emptyList(), schema))
        .reduce((all, next) -> all.unionByName(next, true))
        .map(Dataset::schema)
        .orElseGet(StructType::new);
  }

  /** With the known type for each known column, unless both types are nested alike. */
  private static StructType withKnownTypes(StructType schema, Reading known) {
    FieldNames names = known.namesOf(known.declared());
    StructType columns = new StructType();
    for (StructField column : schema.fields()) {
      int index = names.find(column.name());
      DataType given = column.dataType();
      DataType own = index < 0 ? given : known.schema().fields()[index].dataType();
      columns =
          columns.add(
              column.name(),
              own instanceof AtomicType || own.getClass() != given.getClass() ? own : given);
    }
    return columns;
  }

  @Override
  public LogicalPlan read(List<InputFile> files, Reading reading, boolean describes) {
    List<LogicalPlan> parts = new ArrayList<>();
    for (List<InputFile> group :
        groups(files, file -> inFile(file, () -> reading.fromFolders(file.path())))) {
      Dataset<Row> rows = load(group);
      List<Attribute> given = Plans.output(QueryPlans.of(rows));
      List<Alias> columns = inFile(group.get(0), () -> fitted(given, group.get(0).path(), reading));
      parts.add(describes ? described(rows, columns) : Plans.project(columns, QueryPlans.of(rows)));
    }
    return parts.size() == 1 ? parts.get(0) : QueryPlans.union(parts);
  }

  private static <T> T inFile(InputFile file, Supplier<T> work) {
    try {
      return work.get();
    } catch (Misfit misfit) {
      throw misfit.at(file.name());
    }
  }

  /** Whatever the session says, it skips no file, as that one would count as loaded. */
  private Dataset<Row> load(List<InputFile> files) {
    return session
        .read()
        .format(format)
        .options(forSpark)
        .option("mergeSchema", false)
        .option(org.apache.spark.sql.execution.datasources.DataSource.GLOB_PATHS_KEY(), false)
        .option("ignoreCorruptFiles", false)
        .option("ignoreMissingFiles", false)
        .load(files.stream().map(file -> file.path().toString()).toArray(String[]::new));
  }

  private Collection<List<InputFile>> groups(
      List<InputFile> files, Function<InputFile, Object> alsoBy) {
    String named = format;
    Iterator<String> schemas =
        FileTasks.map(
                session, files, (file, conf) -> DigestUtils.sha256Hex(schemaOf(named, file, conf)))
            .iterator();
    Map<List<Object>, List<InputFile>> groups = new LinkedHashMap<>();
    for (InputFile file : files) {
      groups
          .computeIfAbsent(
              Arrays.asList(schemas.next(), alsoBy.apply(file)), unused -> new ArrayList<>())
          .add(file);
    }
    return groups.values();
  }

  private static String schemaOf(String format, InputFile file, Configuration conf)
      throws IOException {
    if (format.equals("parquet")) {
      try (ParquetFileReader reader =
          ParquetFileReader.open(HadoopInputFile.fromPath(file.path(), conf))) {
        return reader.getFileMetaData().getSchema().toString();
      }
    }
    if (format.equals("orc")) {
      try (org.apache.orc.Reader reader =
          OrcFile.createReader(file.path(), OrcFile.readerOptions(conf))) {
        return reader.getSchema().toString();
      }
    }
    try (InputStream in = file.path().getFileSystem(conf).open(file.path());
        DataFileStream<Object> reader = new DataFileStream<>(in, new GenericDatumReader<>())) {
      return reader.getSchema().toString();
    }
  }

  /** The columns, which are NULL where one of them fails, and the record as JSON. */
  private LogicalPlan described(Dataset<Row> rows, List<Alias> columns) {
    Map<String, String> toMicroseconds = new HashMap<>();
    toMicroseconds.put("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX");
    toMicroseconds.put("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");
    boolean numbersRows =
        format.equals("parquet") && QueryPlans.of(rows).metadataOutput().nonEmpty();
    LogicalPlan withText =
        QueryPlans.of(
            rows.select(
                numbersRows
                    ? rows.metadataColumn(ReadNew.METADATA).getField("row_index").plus(1)
                    : functions.lit(null).cast(DataTypes.LongType),
                functions.to_json(functions.struct(functions.col("*")), toMicroseconds),
                functions.col("*")));
    Alias error =
        Exprs.alias(
            RowFaults.reasonAmong(columns.stream().map(Alias::child).collect(Collectors.toList())),
            "error");
    List<Alias> output = new ArrayList<>();
    for (Alias column : columns) {
      Expression none = Exprs.literal(null, column.dataType());
      output.add(
          Exprs.alias(
              Exprs.ifElse(Exprs.isNull(error.toAttribute()), column.child(), none),
              column.name()));
    }
    List<Attribute> added = Plans.output(withText);
    List<Expression> record =
        Arrays.asList(FileMetadata.name(), added.get(0), added.get(1), error.toAttribute());
    output.add(Exprs.alias(Exprs.struct(record), "record"));
    return Plans.project(output, Plans.append(withText, Collections.singletonList(error)));
  }

  /** The wanted columns. All of the group's files have the folder columns of this one. */
  private static List<Alias> fitted(List<Attribute> given, Path example, Reading reading) {
    List<Integer> indexes =
        Arrays.stream(
                reading
                    .namesOf(reading.declared())
                    .requireAll(given.stream().map(Attribute::name).collect(Collectors.toList())))
            .boxed()
            .collect(Collectors.toList());
    Set<Integer> fromFolders = reading.fromFolders(example);
    @Nullable Object[] absent = reading.startingRow(example);

    List<Alias> columns = new ArrayList<>();
    for (StructField column : reading.schema().fields()) {
      int index = columns.size();
      Expression value;
      if (indexes.contains(index)) {
        value =
            TypedValues.fitted(Exprs.fileName(), given.get(indexes.indexOf(index)), index, reading);
      } else if (fromFolders.contains(index)) {
        value = TypedValues.fromFolder(index, reading);
      } else {
        value = Exprs.literal(absent[index], column.dataType());
      }
      columns.add(Exprs.alias(value, column.name()));
    }
    return columns;
  }
}
