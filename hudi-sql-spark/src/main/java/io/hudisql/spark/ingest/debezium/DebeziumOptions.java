package io.hudisql.spark.ingest.debezium;

import io.hudisql.spark.ingest.SourceOptions;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The options that say how Debezium's records become rows. */
final class DebeziumOptions implements Serializable {
  static final String ON_TRUNCATE = "onTruncate";

  private static final long serialVersionUID = 1L;

  /** With CHAR and VARCHAR as they were written; null to take the newest event's columns. */
  final @Nullable StructType declared;

  final boolean ignoresUnknown;
  final SchemaRegistry registry;
  final ConnectorModes modes;
  final Placeholder placeholder;
  final boolean skipsTruncates;

  /** Whether the user has said that a TRUNCATE is to delete rows of any origin. */
  final boolean insistsOnTruncates;

  DebeziumOptions(SourceOptions options) {
    Optional<StructType> schema =
        options.take("schema").map(ddl -> StructType.fromDDL(ddl).asNullable());
    declared = schema.orElse(null);
    ignoresUnknown = options.flag("ignoreUnknownColumns", false);
    if (ignoresUnknown && declared == null) {
      throw options.invalid("'ignoreUnknownColumns' counts only with 'schema'");
    }
    registry = new SchemaRegistry(options);
    modes = new ConnectorModes(options, schema);
    placeholder = new Placeholder(options);
    String onTruncate = options.choiceIfGiven(ON_TRUNCATE, "delete", "skip").orElse("");
    skipsTruncates = onTruncate.equals("skip");
    insistsOnTruncates = onTruncate.equals("delete");
    for (String name : Arrays.asList("subscribePattern", "minPartitions", "includeHeaders")) {
      if (options.take(name).isPresent()) {
        throw options.invalid(
            "Debezium's events are read in order, from one topic, so '" + name + "' cannot be set");
      }
    }
  }
}
