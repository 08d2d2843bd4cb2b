package io.hudisql.spark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.parser.StatementParser;
import io.hudisql.table.error.ErrorClass;
import org.junit.jupiter.api.Test;

/** A reread by stock Hudi proves nothing if our classes take part in it. */
class StockHudiTest {
  @Test
  void runsWithoutTheProduct() {
    for (String name :
        new String[] {
          SharedSpark.EXTENSION,
          ErrorClass.class.getName(),
          StatementParser.class.getName(),
          "org.apache.hudi.client.HoodieJavaWriteClient"
        }) {
      assertThat(StockHudi.current().error("SELECT reflect('" + name + "', 'values')"))
          .contains("class " + name + " not found");
    }
  }
}
