package io.hudisql.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RelayTest {
  @Test
  void countsEachRequestOnceWhateverItsSize() throws IOException, InterruptedException {
    HttpServer echo =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    echo.createContext(
        "/",
        exchange -> {
          byte[] body = exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    echo.start();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    try (Relay relay = new Relay(echo.getAddress().getPort())) {
      for (int size : new int[] {1, 1_000_000, 100}) {
        byte[] body = new byte[size];
        new Random(size).nextBytes(body);
        HttpRequest put =
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + relay.port() + "/lake/a?b=c"))
                .PUT(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();

        assertThat(client.send(put, HttpResponse.BodyHandlers.ofByteArray()).body())
            .isEqualTo(body);
      }
      assertThat(relay.requests()).isEqualTo(3);
    } finally {
      echo.stop(0);
    }
  }
}
