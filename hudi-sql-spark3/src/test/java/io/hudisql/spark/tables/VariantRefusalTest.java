package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestDatabase;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.junit.jupiter.api.Test;

/** Spark 3.5 has no VARIANT, but may meet a table that Spark 4 made. */
class VariantRefusalTest {
  private static final String SCHEMA =
      """
      {"type": "record", "name": "t", "fields": [
        {"name": "id", "type": "int"},
        {"name": "doc", "type": {"type": "record", "name": "doc", "logicalType": "variant", "fields": [
          {"name": "metadata", "type": "bytes"}, {"name": "value", "type": "bytes"}]}}]}
      """;

  private final TestDatabase database = new TestDatabase();

  @Test
  void namesTheTypeAndTheSparkThatHasIt() throws IOException {
    String folder = database.folder().toString();
    HoodieTableMetaClient.newTableBuilder()
        .setTableType(HoodieTableType.COPY_ON_WRITE)
        .setTableName("t")
        .setTableCreateSchema(SCHEMA)
        .initTable(HadoopFSUtils.getStorageConf(new Configuration()), folder);
    for (String statement :
        new String[] {
          "SELECT id FROM hudi.`%s`",
          "DELETE FROM hudi.`%s`",
          "CREATE TABLE t USING hudi LOCATION '%s'"
        }) {
      assertThat(database.error(statement.formatted(folder)))
          .containsPattern("HUDI_UNSUPPORTED_FEATURE.*VARIANT.*Spark 4");
    }
  }
}
