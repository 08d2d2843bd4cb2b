package io.hudisql.spark.tables;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.FreePorts;
import io.hudisql.spark.testing.ScratchFolders;
import io.hudisql.spark.testing.SqlEngine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** S3Proxy on loopback, with one bucket in memory. Its log says what it was asked. */
final class S3Server implements AutoCloseable {
  static final String BUCKET = "s3a://lake";

  private static final Path JARS = Path.of("target", "object-store").toAbsolutePath();
  private static final Pattern REQUEST = Pattern.compile("request: .*\\{([A-Z]+)@\\w+ (http\\S+)");
  private static final Pattern COPY = Pattern.compile("(?i)header: x-amz-copy-source: (\\S+)");

  private final Path log;
  private final String endpoint;
  private final Process process;

  S3Server() throws IOException, InterruptedException {
    Path folder = ScratchFolders.create("s3");
    log = folder.resolve("server.log");
    endpoint = "http://127.0.0.1:" + FreePorts.next();
    Path settings =
        Files.write(
            folder.resolve("s3proxy.conf"),
            List.of(
                "s3proxy.endpoint=" + endpoint,
                "s3proxy.authorization=none",
                // Trino asks for attributes of archived objects, which S3Proxy does not know.
                "s3proxy.ignore-unknown-headers=true",
                "jclouds.provider=transient",
                "jclouds.identity=test",
                "jclouds.credential=test"));
    List<String> command = ChildJvm.command();
    command.addAll(
        List.of(
            "-DLOG_LEVEL=trace",
            "-jar",
            JARS.resolve("s3proxy-jar-with-dependencies.jar").toString(),
            "--properties",
            settings.toString()));
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    createBucket();
  }

  private void createBucket() throws IOException, InterruptedException {
    HttpRequest create =
        HttpRequest.newBuilder(URI.create(endpoint + "/lake"))
            .PUT(HttpRequest.BodyPublishers.noBody())
            .build();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    while (process.isAlive()) {
      try {
        client.send(create, HttpResponse.BodyHandlers.discarding());
        return;
      } catch (ConnectException starting) {
        Thread.sleep(200);
      }
    }
    throw new IOException("The S3 server ended: " + Files.readString(log));
  }

  /** Runs a scenario in its own JVM, with a new server's {@link Address#of address} first. */
  static void run(Class<?> scenario, String... more) throws IOException, InterruptedException {
    run(scenario, List.of(), more);
  }

  static void run(Class<?> scenario, List<Path> moreJars, String... more)
      throws IOException, InterruptedException {
    List<Path> jars = Stream.concat(clientJars().stream(), moreJars.stream()).toList();
    try (S3Server server = new S3Server()) {
      List<String> arguments = new ArrayList<>(List.of(server.endpoint, server.log.toString()));
      arguments.addAll(List.of(more));
      System.out.print(OwnJvm.run(scenario, jars, arguments.toArray(String[]::new)));
    }
  }

  /** An engine whose current database is a new one in the bucket. */
  static SqlEngine inNewDatabase(SparkSession spark) {
    SqlEngine sql = OwnJvm.engine(spark);
    sql.sql("CREATE DATABASE lake LOCATION '" + BUCKET + "/db'");
    sql.sql("USE lake");
    return sql;
  }

  /** What a JVM needs to reach it. */
  static List<Path> clientJars() {
    return List.of(JARS.resolve("hadoop-aws.jar"), JARS.resolve("aws-java-sdk-bundle.jar"));
  }

  /** The server, as another JVM can be told of it. */
  Address address() {
    return new Address(endpoint, log);
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  record Address(String endpoint, Path log) {
    static Address of(String[] arguments) {
      return new Address(arguments[0], Path.of(arguments[1]));
    }

    /** With keys of their own, clients look for no others. */
    Map<String, String> hadoopSettings() {
      return Map.of(
          "fs.s3a.endpoint", endpoint,
          "fs.s3a.endpoint.region", "us-east-1",
          "fs.s3a.path.style.access", "true",
          "fs.s3a.aws.credentials.provider",
              "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
          "fs.s3a.access.key", "test",
          "fs.s3a.secret.key", "test",
          "fs.s3a.fast.upload.buffer", "array",
          "fs.s3a.attempts.maximum", "1");
    }

    /** Waits for what clients still do in the background. */
    void awaitSilence() {
      long size;
      do {
        size = log.toFile().length();
        LockSupport.parkNanos(150_000_000);
      } while (log.toFile().length() > size);
    }

    /** The requests that arrive meanwhile, as method and URL, and "COPY source" for each copy. */
    List<String> requestsDuring(Runnable action) {
      try (InputStream news = Files.newInputStream(log)) {
        news.skipNBytes(Files.size(log));
        action.run();
        String text = new String(news.readAllBytes(), StandardCharsets.UTF_8);
        return Stream.concat(
                REQUEST.matcher(text).results().map(found -> found.group(1) + " " + found.group(2)),
                COPY.matcher(text).results().map(found -> "COPY " + found.group(1)))
            .toList();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
