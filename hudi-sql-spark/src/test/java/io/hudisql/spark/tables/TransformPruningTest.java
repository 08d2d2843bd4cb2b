package io.hudisql.spark.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.planner.compat.Exprs;
import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.plan.Constraints;
import io.hudisql.planner.scan.PartitionFilter;
import io.hudisql.planner.schema.Partitioning;
import io.hudisql.planner.schema.TableSchema;
import io.hudisql.spark.scan.HudiTable;
import io.hudisql.spark.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What conditions on a source column say of hidden partitions, against what they say of rows. */
class TransformPruningTest {
  private static final int ROWS = 400;

  private final TestDatabase database = new TestDatabase();

  /**
   * @param value of {@code id}, which runs from -200. In the conditions, ? is one such value
   * @param pruning conditions that must rule out most partitions which have no passing row
   */
  @ParameterizedTest(name = "{0} of {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        // St John's set its clocks back at 00:01, and so into the day before, on this date.
        "hours(c)|TIMESTAMP|timestamp_seconds(1162089000 + id * 601)|c < ?;c >= ?;c = ?;c IS NULL",
        "days(c)|TIMESTAMP|timestamp_seconds(id * 21600)|c <= ?;? < c;to_date(c) = to_date(?);c > ? AND c < ?;date_trunc('day', c) > ?",
        "months(c)|TIMESTAMP_NTZ|TIMESTAMP_NTZ'2024-02-29' + make_dt_interval(id * 5)|c > ?;year(c) = year(?);c < to_timestamp(?)",
        "years(c)|DATE|date_add(DATE'2000-12-31', id * 73)|c < ?;c IN (?, ?, NULL);NOT (c < ?);c >= string(?);c < timestamp(?)",
        "days(c)|DATE|date_add(DATE'1582-10-10', id)|dayofweek(c) = dayofweek(?);c <=> ?",
        "truncate(10, c)|TINYINT|id % 129 - if(id > 0, 1, 0)|c < ?;c = bigint(?);c > 1000;c >= ? + 0.5",
        "truncate(7, c)|BIGINT|if(id < 0, -9223372036854775808 - id - 1, 9223372036854775807 - id)|c <= ?;c > ?;c = ?",
        "truncate(50, c)|DECIMAL(3, 2)|(id * 5 + 1) / 100|c < ?;c = ?;c > ? + 0.001",
        "truncate(2, c)|STRING|substring(translate(hex(id * id), '012', 'é/ '), 2)|c = ?;c > ?;c LIKE concat(?, '%');startswith(c, ?)",
        "bucket(16, c)|INT|id|c = ?;c IN (?, ?);c = bigint(?);c = ? OR c IS NULL",
        "bucket(16, c), truncate(1, c)|STRING|string(id)|c = ?;c < ?",
      })
  void noPassingRowIsRuledOutAndMostOthersAre(
      String transform, String type, String value, String pruning) {
    database.sql("SET spark.sql.session.timeZone=America/St_Johns");
    database.sql("CREATE TABLE t (c %s) USING hudi PARTITIONED BY (%s)".formatted(type, transform));
    SparkSession spark = database.spark();
    LogicalPlan relation = spark.table("t").queryExecution().analyzed().children().head();
    TableSchema schema = HudiTable.of(relation).orElseThrow().tableSchema();
    List<AttributeReference> columns = Exprs.attributes(schema.columns());
    String values =
        "SELECT CAST(if(id %% 50 = 7, NULL, %s) AS %s) FROM (SELECT int(id) - %d AS id FROM range(%d))"
            .formatted(value, type, ROWS / 2, ROWS);
    List<InternalRow> rows = Plans.collect(spark, spark.sql(values).queryExecution().analyzed());
    Map<String, List<InternalRow>> partitions =
        rows.stream()
            .collect(Collectors.groupingBy(row -> new Partitioning(schema).pathOf(row, 0)));
    Random random = new Random(1);
    List<InternalRow> given = rows.stream().filter(row -> !row.isNullAt(0)).toList();
    List<String> sharp = List.of(pruning.split(";", -1));
    List<String> templates = new ArrayList<>(sharp);
    sharp.forEach(template -> templates.add("NOT (" + template + ")"));
    templates.add(type.equals("TIMESTAMP") ? "to_date(c) < DATE'2006-10-29'" : "c IS NOT NULL");
    for (String template : templates) {
      String sql =
          Pattern.compile("\\?")
              .matcher(template)
              .replaceAll(
                  mark -> {
                    DataType stored = columns.get(0).dataType();
                    Object one = given.get(random.nextInt(given.size())).get(0, stored);
                    return "CAST(" + Exprs.literal(one, stored).sql() + " AS " + type + ")";
                  });
      Expression condition = Constraints.resolve(columns, sql);
      Expression onRow =
          Exprs.rewrite(
              Exprs.evaluable(condition),
              part -> part instanceof Attribute ? Exprs.bound(0, part.dataType(), true) : part);
      PartitionFilter filter = PartitionFilter.byPath(schema, Exprs.conjuncts(condition));
      int idle = 0;
      int readInVain = 0;
      for (Map.Entry<String, List<InternalRow>> partition : partitions.entrySet()) {
        String path = partition.getKey();
        long passing =
            partition.getValue().stream()
                .filter(row -> Boolean.TRUE.equals(onRow.eval(row)))
                .count();
        if (!filter.test(path)) {
          assertThat(passing).as("%s in %s", sql, path).isZero();
        } else if (filter.decides(Set.of(path))) {
          assertThat(partition.getValue()).as("%s in %s", sql, path).hasSize((int) passing);
        }
        idle += passing == 0 ? 1 : 0;
        readInVain += passing == 0 && filter.test(path) ? 1 : 0;
      }
      if (sharp.contains(template)) {
        assertThat(readInVain).as("%s, of %d", sql, idle).isLessThanOrEqualTo(Math.min(3, idle));
      }
    }
  }
}
