package io.hudisql.spark;

import io.hudisql.planner.analysis.UnsafeWriteCheck;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.analysis.HoodieAnalysis;
import io.hudisql.spark.analysis.ReadNewCall;
import io.hudisql.spark.analysis.StatementRule;
import io.hudisql.spark.compat.TableFunction;
import io.hudisql.spark.format.JobSink;
import io.hudisql.spark.history.ApplyQueryType;
import io.hudisql.spark.history.TableFunctions;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.scan.NarrowByJoins;
import io.hudisql.spark.scan.OfferDemand;
import io.hudisql.spark.scan.OfferFilters;
import io.hudisql.spark.scan.SpareShuffles;
import io.hudisql.spark.scan.SumInLongs;
import io.hudisql.spark.scan.SummarizeScans;
import io.hudisql.spark.scan.TakeSnapshots;
import io.hudisql.spark.session.HudiBundle;
import io.hudisql.spark.syntax.HudiSqlParser;
import io.hudisql.spark.syntax.LeftoverCheck;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;

/** What the extension adds to a session of Spark 3.5 or later. */
public final class Registrations {
  private Registrations() {}

  public static void addTo(
      SparkSessionExtensions extensions,
      Function<SparkSession, List<StatementRule>> rulesOfTheLine) {
    HudiBundle.checkKryo();
    extensions.injectParser(HudiSqlParser.builder());
    extensions.injectResolutionRule(
        Scala.function(session -> new HoodieAnalysis(session, rulesOfTheLine.apply(session))));
    extensions.injectCheckRule(Scala.function(session -> Scala.procedure(UnsafeWriteCheck::check)));
    extensions.injectCheckRule(Scala.function(session -> Scala.procedure(LeftoverCheck::check)));
    extensions.injectCheckRule(
        Scala.function(session -> Scala.procedure(plan -> JobSink.start(session, plan))));

    TableFunctions.register(extensions);
    TableFunction.inject(extensions, ReadNew.NAME, ReadNewCall::relation);
    extensions.injectPlanNormalizationRule(Scala.function(session -> new TakeSnapshots()));
    extensions.injectPlanNormalizationRule(Scala.function(ApplyQueryType::new));
    extensions.injectPreCBORule(Scala.function(session -> new OfferFilters()));
    extensions.injectPreCBORule(Scala.function(session -> new SummarizeScans()));
    extensions.injectPreCBORule(Scala.function(session -> new SumInLongs()));
    extensions.injectPreCBORule(Scala.function(session -> new OfferDemand()));
    extensions.injectPlannerStrategy(Scala.function(SpareShuffles::new));
    extensions.injectQueryStageOptimizerRule(Scala.function(session -> new NarrowByJoins()));
  }
}
