package io.hudisql.bench;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Passes HTTP connections on to a server on loopback, and counts and delays each request. */
final class Relay implements Closeable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Pattern REQUEST_LINE = Pattern.compile("[A-Z]+ /\\S* HTTP/1\\.1\r\n");
  private static final int LONGEST_LINE = 4096;
  private static final int BACKLOG = 1024;

  private final ServerSocket listener = new ServerSocket(0, BACKLOG, LOOPBACK);
  private final AtomicLong requests = new AtomicLong();
  private volatile long delayMillis;

  Relay(int serverPort) throws IOException {
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            inBackground(() -> serve(client, serverPort));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  long requests() {
    return requests.get();
  }

  void delayBy(long millis) {
    delayMillis = millis;
  }

  private void serve(Socket accepted, int serverPort) throws IOException, InterruptedException {
    try (Socket client = accepted;
        Socket server = new Socket(LOOPBACK, serverPort)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      inBackground(() -> copy(server, client, false));
      copy(client, server, true);
    }
  }

  /** A client awaits each reply before it asks again, so a request always begins a read. */
  private void copy(Socket from, Socket to, boolean carriesRequests)
      throws IOException, InterruptedException {
    byte[] buffer = new byte[1 << 16];
    try (OutputStream out = to.getOutputStream()) {
      InputStream in = from.getInputStream();
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        if (carriesRequests && beginsRequest(buffer, length)) {
          requests.incrementAndGet();
          Thread.sleep(delayMillis);
        }
        out.write(buffer, 0, length);
      }
    }
  }

  private static boolean beginsRequest(byte[] bytes, int length) {
    return REQUEST_LINE
        .matcher(new String(bytes, 0, Math.min(length, LONGEST_LINE), StandardCharsets.ISO_8859_1))
        .lookingAt();
  }

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private static void inBackground(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException closed) {
                // A client abandons a read by dropping its connection.
              }
            },
            "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
