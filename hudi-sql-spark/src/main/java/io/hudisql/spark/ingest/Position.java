package io.hudisql.spark.ingest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hudisql.core.commit.StoredPositions;
import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** How far a table has read one source, as the JSON that its commits hold. */
public final class Position {
  public static final StructType LISTING =
      new StructType()
          .add("name", DataTypes.StringType)
          .add("kind", DataTypes.StringType)
          .add("position", DataTypes.StringType);

  static final ObjectMapper JSON = new ObjectMapper();

  private static final int FORMAT = 1;

  enum Kind {
    FILES,
    KAFKA,
    JDBC,
    HUDI,
    TRANSACTION
  }

  private final ObjectNode json;

  private Position(ObjectNode json) {
    this.json = json;
  }

  /**
   * @param at the position as users see it
   */
  Position(Kind kind, String at) {
    this(JSON.createObjectNode().put("format", FORMAT).put("kind", kind.name()).put("at", at));
  }

  static Position parse(Snapshot table, String text) {
    try {
      JsonNode json = JSON.readTree(text);
      if (json.path("format").asInt() != FORMAT) {
        throw ErrorClass.HUDI_UNSUPPORTED_FEATURE.with(
            table.definition().name(),
            "positions in format " + json.path("format"),
            "read before an upgrade");
      }
      return new Position((ObjectNode) json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The rows of SHOW POSITIONS. */
  public static List<Row> list(Snapshot table) throws IOException {
    List<Row> rows = new ArrayList<>();
    new StoredPositions(table)
        .all()
        .forEach(
            (name, text) -> {
              Position position = parse(table, text);
              if (!name.equals(Outbox.POSITION)) {
                rows.add(
                    RowFactory.create(
                        name, position.kind().name().toLowerCase(Locale.ROOT), position.at()));
              }
            });
    return rows;
  }

  Kind kind() {
    return Kind.valueOf(get("kind").asText());
  }

  String at() {
    return get("at").asText();
  }

  JsonNode get(String detail) {
    return json.path(detail);
  }

  Position with(String detail, Object value) {
    json.set(detail, JSON.valueToTree(value));
    return this;
  }

  void remove(String detail) {
    json.remove(detail);
  }

  String toJson() {
    return json.toString();
  }
}
