package io.hudisql.spark.view;

import io.hudisql.planner.compat.Plans;
import io.hudisql.planner.compat.Scala;
import io.hudisql.spark.scan.HudiTable;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.View;

/**
 * Differs once the same text means something else: a view or a function that it reads has been
 * replaced, or a name leads to another table or column.
 */
final class Fingerprint {
  /** Each analysis gives out other ids, so they are numbered anew. */
  private static final Pattern IDS = Pattern.compile("(?<=#|CommonExpressionId\\()\\d+");

  private Fingerprint() {}

  /**
   * @param stored the plan that gives what the view stores, which reads no column in vain
   */
  static String of(LogicalPlan query, LogicalPlan stored) {
    StringBuilder text = new StringBuilder();
    Plans.forEachNode(
        query,
        node -> {
          if (node instanceof View) {
            CatalogTable view = ((View) node).desc();
            text.append(view.viewText()).append(new TreeMap<>(Scala.map(view.viewSQLConfigs())));
          } else if (node instanceof LocalRelation) {
            // Unlike this form, a row's own text has the addresses of its byte arrays.
            UnsafeProjection bytes = UnsafeProjection.create(node.schema());
            Scala.list(((LocalRelation) node).data()).forEach(row -> text.append(bytes.apply(row)));
          }
        });
    StringBuffer steps = new StringBuffer();
    Map<String, Integer> numbers = new HashMap<>();
    Matcher ids = IDS.matcher(describe(stored));
    while (ids.find()) {
      numbers.putIfAbsent(ids.group(), numbers.size());
      ids.appendReplacement(steps, String.valueOf(numbers.get(ids.group())));
    }
    byte[] all = text.append(ids.appendTail(steps)).toString().getBytes(StandardCharsets.UTF_8);
    return UUID.nameUUIDFromBytes(all).toString();
  }

  private static String describe(LogicalPlan plan) {
    StringBuilder text = new StringBuilder();
    Plans.forEachNode(
        plan,
        node ->
            text.append(node.nodeName())
                .append(
                    HudiTable.of(node)
                        .map(HudiTable::location)
                        .orElseGet(
                            () ->
                                node instanceof View || node.nodeName().contains("CTE")
                                    ? ""
                                    : node.argString(Integer.MAX_VALUE))));
    return text.toString();
  }
}
