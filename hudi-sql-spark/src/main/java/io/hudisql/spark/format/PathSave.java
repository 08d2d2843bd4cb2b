package io.hudisql.spark.format;

import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.compat.QueryPlans;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.table.definition.Succession;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.types.StructType;

/** {@code write.format("hudi").save(path)}. Spark takes only the columns from this relation. */
final class PathSave extends BaseRelation {
  private final SQLContext context;
  private final Dataset<Row> rows;

  PathSave(SQLContext context, Dataset<Row> rows) {
    this.context = context;
    this.rows = rows;
  }

  BaseRelation run(Map<String, String> options, SaveMode mode) throws IOException {
    SparkSession session = context.sparkSession();
    JobOptions job = new JobOptions(options, false);
    JobWrite write = new JobWrite(session, job, QueryPlans.of(rows));
    Optional<HudiTable> found = write.find();
    found.ifPresent(table -> Succession.checkCurrent(table.tableSchema().definition()));
    try {
      write.run(found, mode);
      return this;
    } catch (Exception failure) {
      CreatableRelationProvider bundle =
          HandOver.after(failure, CreatableRelationProvider.class, session, options, found);
      boolean keepsHistory =
          mode == SaveMode.Overwrite
              && found.isPresent()
              && !write.mayLoseFolder(found.get().tableSchema().definition());
      return keepsHistory
          ? bundle.createRelation(
              context, SaveMode.Append, Scala.immutable(job.asOverwriteOperation(options)), rows)
          : bundle.createRelation(context, mode, Scala.immutable(options), rows);
    }
  }

  @Override
  public SQLContext sqlContext() {
    return context;
  }

  @Override
  public StructType schema() {
    return rows.schema();
  }
}
