package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.InputFile;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Hands listed files to Spark's readers. */
final class SparkFiles {
  private SparkFiles() {}

  /** Whatever the session says, it skips no file, as that one would count as loaded. */
  static DataFrameReader reader(SparkSession session, String format) {
    return session
        .read()
        .format(format)
        .option(org.apache.spark.sql.execution.datasources.DataSource.GLOB_PATHS_KEY(), false)
        .option("ignoreCorruptFiles", false)
        .option("ignoreMissingFiles", false);
  }

  static Dataset<Row> load(DataFrameReader reader, List<InputFile> files) {
    return reader.load(files.stream().map(file -> file.path().toString()).toArray(String[]::new));
  }

  /** Each column of any of the schemas, in a type that holds all of its values. */
  static StructType union(SparkSession session, List<StructType> schemas) {
    return schemas.stream()
        .map(schema -> session.createDataFrame(Collections.<Row>emptyList(), schema))
        .reduce((all, next) -> all.unionByName(next, true))
        .map(Dataset::schema)
        .orElseGet(StructType::new);
  }
}
