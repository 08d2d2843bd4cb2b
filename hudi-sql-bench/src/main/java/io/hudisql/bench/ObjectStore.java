package io.hudisql.bench;

import java.io.File;
import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;

/**
 * S3Proxy on loopback, with one bucket in memory, behind a {@link Relay}. It ends with this JVM.
 */
final class ObjectStore {
  static final String WAREHOUSE = "s3a://lake/warehouse";

  private static final File LOG = new File("s3proxy.log");

  private ObjectStore() {}

  /** Starts it in the working folder, and points the Spark that starts next at it. */
  static Relay start(Path jars) throws IOException, InterruptedException {
    int port = FreePorts.next();
    Path settings =
        Files.write(
            Paths.get("s3proxy.conf"),
            Arrays.asList(
                "s3proxy.endpoint=" + endpoint(port),
                "s3proxy.authorization=none",
                "jclouds.provider=transient",
                "jclouds.identity=test",
                "jclouds.credential=test"));
    Process server =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx4g",
                "-DLOG_LEVEL=warn",
                "-cp",
                jars + "/s3proxy/jars/*",
                "org.gaul.s3proxy.Main",
                "--properties",
                settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(LOG)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
    createBucket(server, port);
    Relay relay = new Relay(port);
    set("endpoint", endpoint(relay.port()));
    set("endpoint.region", "us-east-1");
    set("path.style.access", "true");
    // With keys of its own, the client looks for no others.
    set("aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    set("access.key", "test");
    set("secret.key", "test");
    set("fast.upload.buffer", "array");
    // As from Hadoop 3.4 on. Before, each upload is followed by a request to delete markers.
    set("directory.marker.retention", "keep");
    return relay;
  }

  private static void createBucket(Process server, int port)
      throws IOException, InterruptedException {
    while (server.isAlive()) {
      HttpURLConnection create =
          (HttpURLConnection)
              URI.create(endpoint(port) + "/lake").toURL().openConnection(Proxy.NO_PROXY);
      create.setRequestMethod("PUT");
      create.setDoOutput(true);
      try {
        create.getOutputStream().close();
        create.getInputStream().close();
        return;
      } catch (ConnectException starting) {
        Thread.sleep(200);
      }
    }
    throw new IOException("The S3 server ended; see " + LOG.getAbsolutePath());
  }

  private static String endpoint(int port) {
    return "http://127.0.0.1:" + port;
  }

  private static void set(String key, String value) {
    System.setProperty("spark.hadoop.fs.s3a." + key, value);
  }
}
