package io.hudisql.spark.compat;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** The calls that Spark 2.4 spells in its own way. Each Spark line has a class of this name. */
public final class SparkAdapter {
  public static final String SPARK_LINE = "2.4";
  public static final String HUDI_BUNDLE = "org.apache.hudi:hudi-spark-bundle_2.11:0.11.1";

  private SparkAdapter() {}

  /** The session as Spark's internals take it. */
  public static SparkSession classic(SparkSession session) {
    return session;
  }

  static ParserInterface completed(DelegatingParser parser) {
    return parser;
  }
}
