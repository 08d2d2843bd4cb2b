package io.hudisql;

import io.hudisql.spark.analysis.HoodieAnalysis;
import io.hudisql.spark.analysis.HudisOwnOptions;
import io.hudisql.spark.analysis.LineRules;
import io.hudisql.spark.analysis.UnsafeWriteCheck;
import io.hudisql.spark.compat.Scala;
import io.hudisql.spark.compat.TableFunction;
import io.hudisql.spark.history.ApplyQueryType;
import io.hudisql.spark.history.TableFunctions;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.scan.OfferFilters;
import io.hudisql.spark.scan.SummarizeScans;
import io.hudisql.spark.scan.TakeSnapshots;
import io.hudisql.spark.session.SparkLine;
import io.hudisql.spark.syntax.HudiSqlParser;
import io.hudisql.spark.syntax.LeftoverCheck;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** Set {@code spark.sql.extensions=io.hudisql.HudiSqlExtension} to use hudi-sql. */
public final class HudiSqlExtension implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    SparkLine.check();
    extensions.injectParser(HudiSqlParser.builder());
    extensions.injectResolutionRule(Scala.function(HoodieAnalysis::new));
    extensions.injectCheckRule(Scala.function(session -> Scala.procedure(UnsafeWriteCheck::check)));
    extensions.injectCheckRule(Scala.function(session -> Scala.procedure(LeftoverCheck::check)));
    extensions.injectCheckRule(Scala.function(session -> Scala.procedure(HudisOwnOptions::check)));
    LineRules.register(extensions);
    TableFunctions.register(extensions);
    TableFunction.inject(extensions, ReadNew.NAME, ReadNew::relation);
    extensions.injectPlanNormalizationRule(Scala.function(session -> new TakeSnapshots()));
    extensions.injectPlanNormalizationRule(Scala.function(ApplyQueryType::new));
    extensions.injectPreCBORule(Scala.function(session -> new OfferFilters()));
    extensions.injectPreCBORule(Scala.function(SummarizeScans::new));
    return BoxedUnit.UNIT;
  }
}
