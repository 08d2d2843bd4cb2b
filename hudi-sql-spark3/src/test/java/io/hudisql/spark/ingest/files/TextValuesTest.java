package io.hudisql.spark.ingest.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.spark.ingest.SourceOptions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DECIMAL(9,2) | 1,5                   |                    | 1.50
          DECIMAL(9,2) | 1.234,56              |                    | 1234.56
          DECIMAL(9,2) | 1,234.56              |                    | 1234.56
          DECIMAL(9,2) | -1 234 567            |                    | -1234567.00
          DECIMAL(9,3) | 0,125                 |                    | 0.125
          DECIMAL(9,3) | 1,234                 | decimalSeparator=, | 1.234
          INT          | 1,234                 | decimalSeparator=. | 1234
          INT          | 1.234                 | decimalSeparator=, | 1234
          DECIMAL(9,2) | 1.20450E+03           |                    | 1204.50
          DECIMAL(9,2) | -1,2045E+3            |                    | -1204.50
          INT          | 1.20000E+01           |                    | 12
          INT          | \u22127               |                    | -7
          INT          | 7.00                  |                    | 7
          DOUBLE       | 1,5e3                 |                    | 1500.0
          DOUBLE       | -inf                  |                    | -Infinity
          BOOLEAN      | Yes                   |                    | true
          DATE         | 2024/1/31             |                    | 2024-01-31
          DATE         | 01.02.2024            |                    | 2024-02-01
          DATE         | 1/31/2024             |                    | 2024-01-31
          DATE         | 31-Jan-2024           |                    | 2024-01-31
          DATE         | January 31, 2024      |                    | 2024-01-31
          DATE         | 20240131              |                    | 2024-01-31
          DATE         | 2024-01-31 00:00:00   |                    | 2024-01-31
          DATE         | 01/02/2024            | dateFormat=d/M/y   | 2024-02-01
          TIMESTAMP    | 31.01.2024 12:05 am   |                    | 2024-01-31 00:05:00
          TIMESTAMP    | 2024-01-31T10:00:00+02:00 |                | 2024-01-31 08:00:00
          TIMESTAMP    | 2024-01-31 10:00      | timeZone=Asia/Tokyo | 2024-01-31 01:00:00
          TIMESTAMP    | 1/2/2024 3:04 +0100   | timestampFormat=M/d/y H:m Z | 2024-01-02 02:04:00
          """)
  void readsWhatHasOneMeaning(String type, String text, String option, String expected) {
    Expression value = Exprs.literal(parse(type, text, option), DataType.fromDDL(type));

    assertThat(Exprs.cast(value, DataTypes.StringType, "UTC", true).eval(null))
        .hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DECIMAL(9,3) | 1,234            |                    | decimalSeparator
          DECIMAL(9,2) | 1.005            |                    | does not fit
          DECIMAL(4,2) | 100              |                    | does not fit
          DECIMAL(9,2) | 1e999999999      |                    | does not fit
          DECIMAL(9,2) | 1,5              | decimalSeparator=. | does not fit
          DECIMAL(9,2) | 12,34.5          |                    | does not fit
          INT          | 1.5              |                    | does not fit
          TINYINT      | 128              |                    | does not fit
          BIGINT       | 1.23457E+15      |                    | spreadsheet
          DECIMAL(9,2) | 1.23E+05         |                    | spreadsheet
          DOUBLE       | 1d               |                    | does not fit
          FLOAT        | 1e50             |                    | does not fit
          BOOLEAN      | 2                |                    | does not fit
          DATE         | 01/02/2024       |                    | day or the month
          DATE         | 2024-02-30       |                    | does not fit
          DATE         | 2024-01-31 10:00 |                    | does not fit
          DATE         | 45322            |                    | dateFormat
          DATE         | 31/01/24         |                    | dateFormat
          TIMESTAMP    | 10:00            |                    | timestampFormat
          TIMESTAMP    | 2024-01-31 03:00 | timestampFormat=y-M-d h:m | hour of the day
          """)
  void refusesTheRest(String type, String text, String option, String cause) {
    assertThatThrownBy(() -> parse(type, text, option))
        .isInstanceOf(Misfit.class)
        .hasMessageContaining(cause);
  }

  private static Object parse(String type, String text, String option) {
    SourceOptions options = new SourceOptions("a test");
    if (option != null) {
      options.add(option.split("=", -1)[0], option.split("=", -1)[1]);
    }
    return new TextValues(options, "UTC").parser(DataType.fromDDL(type)).apply(text);
  }
}
