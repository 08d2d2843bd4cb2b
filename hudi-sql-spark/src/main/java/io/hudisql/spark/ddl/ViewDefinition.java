package io.hudisql.spark.ddl;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.session.Sessions;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.table.definition.Declarations;
import io.hudisql.table.definition.Definition;
import io.hudisql.table.definition.MaterializedViews;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** A view's query, and what it was written under, as the JSON that the table declares. */
public final class ViewDefinition {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int FORMAT = 1;

  /** Settings that say how a query runs or where it writes, or that may hold a credential. */
  private static final Pattern NOT_OF_THE_QUERY =
      Pattern.compile(
          "spark\\.sql\\.(adaptive|optimizer|codegen|execution|shuffle|files|sources|cbo|statistics"
              + "|join|autoBroadcast|broadcast|exchange|inMemory|streaming|hive|thriftserver|catalog"
              + "|defaultCatalog|variable|storeAssignment|redaction|planChange|maven|debug|ui\\.).*"
              + "|.*(?i:Vectorized|Pushdown|compression|BatchSize|password|secret|token|credential).*");

  /** Their defaults differ between machines and between Spark's releases. */
  private static final List<String> ALWAYS_STORED =
      Arrays.asList("spark.sql.session.timeZone", "spark.sql.ansi.enabled");

  private final JsonNode json;

  private ViewDefinition(JsonNode json) {
    this.json = json;
  }

  /** The query as this session means it. */
  public static ViewDefinition of(SparkSession session, String query) {
    SQLConf conf = Sessions.conf(session);
    Map<String, String> settings = settingsOf(conf);
    ALWAYS_STORED.forEach(key -> settings.put(key, conf.getConfString(key)));
    ObjectNode json =
        JSON.createObjectNode()
            .put("format", FORMAT)
            .put("query", query)
            .put("catalog", session.catalog().currentCatalog())
            .put("database", session.catalog().currentDatabase());
    json.set("settings", JSON.valueToTree(settings));
    return new ViewDefinition(json);
  }

  public static ViewDefinition of(Definition view) {
    JsonNode json;
    try {
      json = JSON.readTree(view.settings().text(Declarations.VIEW).get());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    if (json.path("format").asInt() != FORMAT) {
      throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
          view.name(), "a query in format " + json.path("format"), "read before an upgrade");
    }
    return new ViewDefinition(json);
  }

  /** Nothing for a table that is no view. */
  static Optional<String> queryOf(Definition table) {
    return MaterializedViews.isOne(table) ? Optional.of(of(table).query()) : Optional.empty();
  }

  private static Map<String, String> settingsOf(SQLConf conf) {
    Map<String, String> settings = new TreeMap<>(Scala.map(conf.getAllConfs()));
    settings.keySet().removeIf(key -> !isOfTheQuery(conf, key));
    return settings;
  }

  /** Only Spark's own settings are modifiable, so none is a data source's or a catalog's. */
  private static boolean isOfTheQuery(SQLConf conf, String key) {
    return key.startsWith("spark.sql.")
        && conf.isModifiable(key)
        && !NOT_OF_THE_QUERY.matcher(key).matches();
  }

  public String query() {
    return json.path("query").asText();
  }

  public String toJson() {
    return json.toString();
  }

  /** Work that has a session to itself. */
  public interface Work<T> {
    T in(SparkSession own) throws IOException;
  }

  /** Runs the work in a copy of the session, in which the query means what it did at first. */
  public <T> T under(SparkSession session, Work<T> work) throws IOException {
    SparkSession own = Sessions.copy(session);
    SQLConf conf = Sessions.conf(own);
    Map<String, String> before = settingsOf(conf);
    before.keySet().forEach(conf::unsetConf);
    json.path("settings")
        .fields()
        .forEachRemaining(
            setting -> {
              if (isOfTheQuery(conf, setting.getKey())) {
                conf.setConfString(setting.getKey(), setting.getValue().asText());
              }
            });
    // Tasks take their settings from the thread, where the statement has left the session's.
    SparkContext spark = session.sparkContext();
    Map<String, String> after = settingsOf(conf);
    Map<String, @Nullable String> ofThread = new HashMap<>();
    before.putAll(after);
    for (String key : before.keySet()) {
      ofThread.put(key, spark.getLocalProperty(key));
      spark.setLocalProperty(key, after.get(key));
    }
    conf.setConfString("spark.sql.variable.substitute", "false");
    SparkSession.setActiveSession(own);
    try {
      own.sessionState().catalog().clearTempTables();
      enterDatabase(own);
      return work.in(own);
    } finally {
      SparkSession.setActiveSession(session);
      ofThread.forEach(spark::setLocalProperty);
    }
  }

  private void enterDatabase(SparkSession own) {
    String catalog = json.path("catalog").asText();
    String database = json.path("database").asText();
    if (!own.catalog().currentCatalog().equals(catalog)) {
      own.catalog().setCurrentCatalog(catalog);
    }
    if (catalog.equals(Catalogs.SESSION)) {
      // A query that names its tables in full outlives that database.
      own.sessionState()
          .catalog()
          .setCurrentDatabaseWithNameCheck(database, Scala.procedure(name -> {}));
    } else if (!database.isEmpty()) {
      own.catalog().setCurrentDatabase(database);
    }
  }
}
