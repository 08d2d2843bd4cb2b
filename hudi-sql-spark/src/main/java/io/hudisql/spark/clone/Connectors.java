package io.hudisql.spark.clone;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.schema.FieldPath;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.schema.StoredFields;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the connectors of Parquet, Delta and Iceberg what a table's files are. The last two are the
 * user's own jars, of any release, so they are called by name.
 */
final class Connectors {
  private static final Logger LOG = LoggerFactory.getLogger(Connectors.class);
  private static final String DELTA = "org.apache.spark.sql.delta.DeltaParquetFileFormat";
  private static final String ICEBERG = "org.apache.iceberg.spark.source.SparkTable";

  private Connectors() {}

  static Optional<HadoopFsRelation> fileRelation(LogicalPlan table) {
    return Optional.of(table)
        .filter(LogicalRelation.class::isInstance)
        .map(node -> ((LogicalRelation) node).relation())
        .filter(HadoopFsRelation.class::isInstance)
        .map(HadoopFsRelation.class::cast);
  }

  /** A part of a Delta table's metadata. */
  static Optional<Object> fromDelta(LogicalPlan table, String part) {
    return fileRelation(table)
        .map(HadoopFsRelation::fileFormat)
        .filter(format -> format.getClass().getName().equals(DELTA))
        .flatMap(format -> Scala.field(format, "metadata"))
        .flatMap(metadata -> Scala.field(metadata, part));
  }

  /** Nothing for any other connector, which may make anything of what its files hold. */
  static Optional<ConnectorFiles> filesOf(SparkSession session, LogicalPlan table) {
    try {
      Optional<HadoopFsRelation> relation = fileRelation(table);
      if (relation.isPresent()) {
        return ofFolders(session, relation.get(), table.schema());
      }
      return table instanceof DataSourceV2Relation
              && ((DataSourceV2Relation) table).table().getClass().getName().equals(ICEBERG)
          ? ofIceberg(session, (DataSourceV2Relation) table)
          : Optional.empty();
    } catch (ReflectiveOperationException | ClassCastException otherRelease) {
      LOG.warn("The source's connector does not tell its files, so CLONE reads rows", otherRelease);
      return Optional.empty();
    }
  }

  private static Optional<ConnectorFiles> ofFolders(
      SparkSession session, HadoopFsRelation relation, StructType columns)
      throws ReflectiveOperationException {
    FileFormat format = relation.fileFormat();
    StoredFields names;
    Predicate<FileStatusWithMetadata> isWhole = file -> true;
    if (format.getClass().getName().equals(DELTA)) {
      Object mapped = call(format, "prepareSchemaForRead", columns);
      names = new StoredFields(columns, (StructType) mapped, true);
      // Releases without this key keep their deletion vectors elsewhere.
      Optional<Object> vector = Scala.field(format, "FILE_ROW_INDEX_FILTER_ID_ENCODED");
      isWhole = file -> vector.isPresent() && !file.metadata().contains((String) vector.get());
    } else if (format.getClass().equals(ParquetFileFormat.class)) {
      names =
          new StoredFields(columns, columns, Sessions.conf(session).parquetFieldIdReadEnabled());
    } else {
      return Optional.empty();
    }
    Arrays.stream(columns.fieldNames())
        .filter(column -> FieldPath.indexOf(relation.partitionSchema(), column) >= 0)
        .forEach(names::overrule);
    List<ListedFile> files = new ArrayList<>();
    boolean areWhole = true;
    for (PartitionDirectory folder :
        Scala.list(relation.location().listFiles(Scala.emptySeq(), Scala.emptySeq()))) {
      for (FileStatusWithMetadata file : Scala.list(folder.files())) {
        files.add(new ListedFile(file.getPath(), file.getLen(), folder.values()));
        areWhole &= isWhole.test(file);
      }
    }
    Configuration conf = Sessions.hadoopConf(session);
    Scala.map(relation.options())
        .forEach(
            (key, value) -> {
              if (value != null && !key.matches("(?i)paths?")) {
                conf.set(key, value);
              }
            });
    return Optional.of(
        new ConnectorFiles(
            files,
            relation.partitionSchema(),
            areWhole,
            names,
            ConnectorFiles.Address.SPARK,
            conf));
  }

  private static Optional<ConnectorFiles> ofIceberg(
      SparkSession session, DataSourceV2Relation table) throws ReflectiveOperationException {
    InputPartition[] parts =
        ((SupportsRead) table.table())
            .newScanBuilder(table.options())
            .build()
            .toBatch()
            .planInputPartitions();
    // A large file has several tasks.
    Map<Path, ListedFile> files = new HashMap<>();
    boolean areWhole = true;
    for (InputPartition part : parts) {
      for (Object task : (Iterable<?>) call(call(part, "taskGroup"), "tasks")) {
        // The tables of a table's metadata have other tasks.
        if (!(Boolean) call(task, "isFileScanTask") || (Boolean) call(task, "isDataTask")) {
          return Optional.empty();
        }
        Object file = call(task, "file");
        Path path = new Path(call(file, "path").toString());
        files.put(
            path, new ListedFile(path, (Long) call(file, "fileSizeInBytes"), InternalRow.empty()));
        areWhole &= ((List<?>) call(task, "deletes")).isEmpty();
      }
    }
    if (files.isEmpty()) {
      return Optional.empty();
    }
    DataType numbered = withIds(table.schema(), "", call(parts[0], "expectedSchema"));
    return Optional.of(
        new ConnectorFiles(
            files.values(),
            new StructType(),
            areWhole,
            new StoredFields(table.schema(), (StructType) numbered, true),
            ConnectorFiles.Address.ICEBERG,
            Sessions.hadoopConf(session)));
  }

  private static DataType withIds(DataType type, String prefix, Object schema)
      throws ReflectiveOperationException {
    if (type instanceof ArrayType) {
      return DataTypes.createArrayType(
          withIds(((ArrayType) type).elementType(), prefix + "element.", schema));
    }
    if (type instanceof MapType) {
      return DataTypes.createMapType(
          ((MapType) type).keyType(),
          withIds(((MapType) type).valueType(), prefix + "value.", schema));
    }
    if (!(type instanceof StructType)) {
      return type;
    }
    StructType numbered = new StructType();
    for (StructField field : ((StructType) type).fields()) {
      String name = prefix + field.name();
      int id = (Integer) call(call(schema, "findField", name), "fieldId");
      numbered =
          numbered.add(
              field.name(),
              withIds(field.dataType(), name + ".", schema),
              true,
              new MetadataBuilder().putLong(StoredFields.ID, id).build());
    }
    return numbered;
  }

  /** Iceberg's classes are not public, and some of their methods are their interfaces'. */
  private static Object call(Object owner, String name, Object... arguments)
      throws ReflectiveOperationException {
    Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    Method method = owner.getClass().getMethod(name, types);
    method.setAccessible(true);
    return Optional.ofNullable(method.invoke(owner, arguments))
        .orElseThrow(() -> new ReflectiveOperationException(name + " gives nothing"));
  }
}
