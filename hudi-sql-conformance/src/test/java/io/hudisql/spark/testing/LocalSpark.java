package io.hudisql.spark.testing;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** The settings that every Spark in the tests has, whichever extension it runs. */
public final class LocalSpark {
  private LocalSpark() {}

  public static SparkSession.Builder builder(Path warehouse) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 4)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.warehouse.dir", warehouse.toString());
  }

  /** By its name, since each line has its own. */
  @SuppressWarnings("unchecked")
  public static Function1<SparkSessionExtensions, BoxedUnit> extension() {
    try {
      return (Function1<SparkSessionExtensions, BoxedUnit>)
          Class.forName(SharedSpark.EXTENSION)
              .asSubclass(Function1.class)
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
