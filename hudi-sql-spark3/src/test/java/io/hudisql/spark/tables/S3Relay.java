package io.hudisql.spark.tables;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Stands on loopback before an {@link S3Server}, and refuses some requests as S3 would. */
final class S3Relay {
  private static final Set<String> OF_ONE_CONNECTION =
      Set.of("connection", "content-length", "expect", "host", "transfer-encoding");

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String target;
  private final HttpServer server;
  private volatile Refusal refusal = new Refusal(0, "", number -> false);
  private volatile LateUpload late = new LateUpload(path -> false);

  /** Refuses the requests that it picks by their number, counted from 0. */
  static final class Refusal {
    private final AtomicInteger seen = new AtomicInteger();
    final AtomicInteger refused = new AtomicInteger();
    private final int status;
    private final String code;
    private final IntPredicate picks;

    private Refusal(int status, String code, IntPredicate picks) {
      this.status = status;
      this.code = code;
      this.picks = picks;
    }
  }

  /** An upload that stays on its way. */
  final class LateUpload {
    private final Predicate<String> picks;
    private final AtomicReference<HttpRequest> request = new AtomicReference<>();

    private LateUpload(Predicate<String> picks) {
      this.picks = picks;
    }

    boolean wasSent() {
      return request.get() != null;
    }

    void arrive() throws IOException, InterruptedException {
      client.send(request.get(), HttpResponse.BodyHandlers.discarding());
    }
  }

  /** Runs until its JVM ends. */
  S3Relay(String target) throws IOException {
    this.target = target;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newCachedThreadPool());
    server.createContext("/", this::handle);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  Refusal refuse(int status, String code, IntPredicate picks) {
    refusal = new Refusal(status, code, picks);
    return refusal;
  }

  /** Keeps back the first upload whose path is picked, and refuses all that follows it. */
  LateUpload cutOffAt(Predicate<String> picks) {
    LateUpload upload = new LateUpload(picks);
    late = upload;
    refuse(400, "ExpiredToken", number -> upload.wasSent());
    return upload;
  }

  void passAll() {
    refuse(0, "", number -> false);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      HttpRequest request = onward(exchange);
      if (request.method().equals("PUT") && late.picks.test(request.uri().getPath())) {
        late.request.compareAndSet(null, request);
      }
      Refusal now = refusal;
      if (now.picks.test(now.seen.getAndIncrement())) {
        now.refused.incrementAndGet();
        String error = "<Error><Code>%s</Code><Message>Refused</Message></Error>";
        reply(exchange, now.status, error.formatted(now.code).getBytes(StandardCharsets.UTF_8));
      } else {
        pass(exchange, request);
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }

  private HttpRequest onward(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(target + exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (!OF_ONE_CONNECTION.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> request.header(name, value));
              }
            });
    return request.build();
  }

  private void pass(HttpExchange exchange, HttpRequest request)
      throws IOException, InterruptedException {
    HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
    response.headers().map().forEach(exchange.getResponseHeaders()::put);
    exchange.getResponseHeaders().remove("transfer-encoding");
    reply(exchange, response.statusCode(), response.body());
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    boolean empty = body.length == 0 || exchange.getRequestMethod().equals("HEAD");
    exchange.sendResponseHeaders(status, empty ? -1 : body.length);
    if (!empty) {
      exchange.getResponseBody().write(body);
    }
  }
}
