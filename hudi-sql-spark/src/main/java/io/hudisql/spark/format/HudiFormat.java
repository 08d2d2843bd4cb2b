package io.hudisql.spark.format;

import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.analysis.HoodieAnalysis;
import io.hudisql.spark.analysis.PathRead;
import io.hudisql.spark.analysis.ReadFallback;
import io.hudisql.spark.analysis.TablePath;
import io.hudisql.spark.bundle.BundleSource;
import io.hudisql.spark.compat.SinkProviderNode;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.session.HudiBundle;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.sources.SchemaRelationProvider;
import org.apache.spark.sql.sources.StreamSourceProvider;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Tuple2;

/**
 * The format {@code hudi}. It is a V1 source as Hudi's is, so that Spark plans a statement in one
 * way, whichever of the two it finds.
 */
public class HudiFormat extends SinkProviderNode
    implements DataSourceRegister,
        RelationProvider,
        SchemaRelationProvider,
        CreatableRelationProvider,
        StreamSourceProvider {
  /** The same under the name {@code org.apache.hudi}. */
  public static final class ByPackage extends HudiFormat {
    @Override
    String name() {
      return "org.apache.hudi";
    }
  }

  String name() {
    return "hudi";
  }

  /** Spark asks at each lookup. In a session without our extension, a bundle keeps the name. */
  @Override
  public final String shortName() {
    if (!HudiBundle.isPresent()) {
      return name();
    }
    RivalWarning.silence();
    Option<SparkSession> active = SparkSession.getActiveSession();
    boolean extended =
        Scala.optional(active.isDefined() ? active : SparkSession.getDefaultSession())
            .filter(HoodieAnalysis::isIn)
            .isPresent();
    return extended ? name() : getClass().getName();
  }

  @Override
  public final BaseRelation createRelation(
      SQLContext context, scala.collection.immutable.Map<String, String> options) {
    return new PathRead(context, Scala.map(options), null);
  }

  @Override
  public final BaseRelation createRelation(
      SQLContext context,
      scala.collection.immutable.Map<String, String> options,
      StructType columns) {
    return new PathRead(context, Scala.map(options), columns);
  }

  @Override
  public final BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> options,
      Dataset<Row> rows) {
    PathRead.requireExtension(context.sparkSession(), Scala.map(options));
    return SparkErrors.whileRunning(
        () -> new PathSave(context, rows).run(Scala.map(options), mode));
  }

  @Override
  protected final Sink sink(
      Map<String, String> options, List<String> partitionColumns, OutputMode mode) {
    PathRead.requireExtension(SparkSession.active(), options);
    return new JobSink(options, partitionColumns, mode);
  }

  @Override
  public final Tuple2<String, StructType> sourceSchema(
      SQLContext context,
      Option<StructType> columns,
      String provider,
      scala.collection.immutable.Map<String, String> options) {
    return stream(
        context,
        options,
        columns,
        ours -> new Tuple2<>(provider, ours.schema()),
        bundles -> bundles.sourceSchema(context, columns, provider, options));
  }

  @Override
  public final Source createSource(
      SQLContext context,
      String checkpoint,
      Option<StructType> columns,
      String provider,
      scala.collection.immutable.Map<String, String> options) {
    return stream(
        context,
        options,
        columns,
        ours -> SparkErrors.whileAnalysing(() -> ours.startingAs(new Path(checkpoint))),
        bundles -> bundles.createSource(context, checkpoint, columns, provider, options));
  }

  private static <T> T stream(
      SQLContext context,
      scala.collection.immutable.Map<String, String> given,
      Option<StructType> columns,
      Function<HudiStream, T> ours,
      Function<StreamSourceProvider, T> bundles) {
    Map<String, String> options = Scala.map(given);
    return SparkErrors.whileAnalysing(
        () -> {
          HudiTable table = TablePath.open(context.sparkSession(), PathRead.pathIn(options));
          options.keySet().removeIf("path"::equalsIgnoreCase);
          return ReadFallback.oursOr(
              table,
              options,
              () ->
                  ours.apply(
                      new HudiStream(
                          context, table, options, Scala.optional(columns).orElse(null))),
              () -> bundles.apply(BundleSource.as(StreamSourceProvider.class)));
        });
  }
}
