package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudisql.spark.ingest.ReadNew;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.table.error.ErrorClass;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Fetches Avro schemas through Confluent's REST API. No message of its has a credential. */
final class SchemaRegistry implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String URL = "schema.registry.url";
  private static final String USER = "schema.registry.basic.auth.user.info";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int TRIES = 3;
  private static final int NO_SUCH_SCHEMA = 40403;

  private final List<String> servers = new ArrayList<>();
  private final @Nullable String authorization;

  SchemaRegistry(SourceOptions options) {
    Optional<String> user = options.take(USER, "basic.auth.user.info");
    Optional<String> listed = options.take(URL);
    if (user.isPresent() && !listed.isPresent()) {
      throw options.invalid("'" + USER + "' needs '" + URL + "'");
    }
    listed.ifPresent(
        urls ->
            Arrays.stream(urls.split(",", -1))
                .forEach(url -> servers.add(checked(url.trim(), options))));
    authorization =
        user.map(
                text ->
                    "Basic "
                        + Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)))
            .orElse(null);
  }

  private static String checked(String url, SourceOptions options) {
    HudiSqlException invalid =
        options.invalid(
            "'"
                + URL
                + "' must be like https://host:8081. A user and password go in '"
                + USER
                + "'");
    try {
      URI parsed = new URI(url);
      if (!url.matches("(?i)https?://[^@?#]+") || parsed.getRawAuthority() == null) {
        throw invalid;
      }
    } catch (URISyntaxException mayShowAPassword) {
      throw invalid;
    }
    return url.replaceAll("/+$", "");
  }

  /** Nothing if the registry knows no Avro schema of this id. */
  Optional<Schema> schema(int id) {
    if (servers.isEmpty()) {
      throw ErrorClass.HUDI_INVALID_ARGUMENT.with(
          ReadNew.NAME, "the events are in Avro, so the option '" + URL + "' is needed");
    }
    JsonNode found = get("/schemas/ids/" + id);
    return found.has("schema") && found.path("schemaType").asText("AVRO").equals("AVRO")
        ? Optional.of(parse(found, new Schema.Parser().setValidateDefaults(false), new HashSet<>()))
        : Optional.empty();
  }

  /** After the schemas that it refers to. */
  private Schema parse(JsonNode found, Schema.Parser parser, Set<String> fetched) {
    for (JsonNode reference : found.path("references")) {
      String path =
          "/subjects/"
              + escaped(reference.path("subject").asText())
              + "/versions/"
              + reference.path("version").asInt();
      if (fetched.add(path)) {
        parse(get(path), parser, fetched);
      }
    }
    return parser.parse(found.path("schema").asText());
  }

  private static String escaped(String part) {
    try {
      return URLEncoder.encode(part, "UTF-8").replace("+", "%20");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode get(String path) {
    String problem = "";
    for (int attempt = 0; attempt < TRIES * servers.size(); attempt++) {
      String url = servers.get(attempt % servers.size()) + path;
      try {
        return request(url);
      } catch (IOException failure) {
        problem = url + " failed: " + failure;
      }
    }
    throw ErrorClass.HUDI_SCHEMA_REGISTRY_FAILED.with(problem);
  }

  private JsonNode request(String url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    // A redirect would take the password elsewhere.
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty(
        "Accept", "application/vnd.schemaregistry.v1+json, application/json");
    if (authorization != null) {
      connection.setRequestProperty("Authorization", authorization);
    }
    int status = connection.getResponseCode();
    boolean isOk = status == HttpURLConnection.HTTP_OK;
    try (InputStream body = isOk ? connection.getInputStream() : connection.getErrorStream()) {
      if (status == HttpURLConnection.HTTP_UNAUTHORIZED
          || status == HttpURLConnection.HTTP_FORBIDDEN) {
        throw ErrorClass.HUDI_SCHEMA_REGISTRY_FAILED.with(
            url
                + " answered "
                + status
                + ". Set '"
                + USER
                + "' to a user:password that may read it");
      }
      if (body != null && (isOk || status == HttpURLConnection.HTTP_NOT_FOUND)) {
        JsonNode answer = JSON.readTree(body);
        if (answer.has("schema") || answer.path("error_code").asInt() == NO_SUCH_SCHEMA) {
          return answer;
        }
      }
      throw new IOException("it answered " + status + " and gave no schema");
    }
  }
}
