package io.hudisql.spark.foreign;

import io.hudisql.spark.testing.StockHudi;
import java.nio.file.Path;

/** A release of Hudi, and the table version that it writes. */
enum Release {
  V0_15("0.15.0", 6),
  V1_0("1.0.2", 8),
  V1_2("1.2.0", 9);

  final String number;
  final int tableVersion;

  Release(String number, int tableVersion) {
    this.number = number;
    this.tableVersion = tableVersion;
  }

  /** The older bundles are fetched by the profile {@code long}. */
  StockHudi stock() {
    return this == V1_2
        ? StockHudi.current()
        : StockHudi.withBundle(
            Path.of("target", "bundles", "hudi-spark3.5-bundle_2.12-" + number + ".jar"));
  }
}
