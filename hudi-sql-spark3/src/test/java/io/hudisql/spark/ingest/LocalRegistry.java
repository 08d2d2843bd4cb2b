package io.hudisql.spark.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Takes schemas as Apicurio's converter registers them, and serves them by Confluent's API. */
final class LocalRegistry implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpServer server;

  /** A schema's index is both its id and its version. */
  private final List<Map<String, Object>> schemas = new ArrayList<>(List.of(Map.of()));

  LocalRegistry() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        request -> {
          String path = request.getRequestURI().getPath();
          byte[] answer =
              JSON.writeValueAsBytes(
                  request.getRequestMethod().equals("POST")
                      ? register(request)
                      : schemas.get(Integer.parseInt(path.substring(path.lastIndexOf('/') + 1))));
          request.sendResponseHeaders(200, answer.length);
          request.getResponseBody().write(answer);
          request.close();
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private Map<String, Object> register(HttpExchange request) throws IOException {
    JsonNode sent = JSON.readTree(request.getRequestBody());
    List<Object> references = new ArrayList<>();
    for (JsonNode other : sent.path("references")) {
      references.add(
          Map.of(
              "name", other.get("name"),
              "subject", other.get("artifactId"),
              "version", other.get("version").asInt()));
    }
    Map<String, Object> schema =
        Map.of("schema", sent.path("content").asText(sent.toString()), "references", references);
    if (!schemas.contains(schema)) {
      schemas.add(schema);
    }
    int id = schemas.indexOf(schema);
    String artifact = request.getRequestHeaders().getFirst("X-Registry-ArtifactId");
    return Map.of("id", artifact, "version", "" + id, "globalId", id, "contentId", id);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
