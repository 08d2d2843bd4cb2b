package io.hudisql.spark.clients;

import io.hudisql.spark.testing.ChildJvm;
import io.hudisql.spark.testing.FreePorts;
import io.hudisql.spark.testing.ScratchFolders;
import io.hudisql.spark.testing.TestClasspath;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/**
 * Spark's Thrift server in a JVM of its own, on loopback, with a Hive metastore on Derby. As on a
 * cluster, the product and Hudi come by {@code --jars}, and so have a class loader of their own.
 */
final class ThriftServer implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String HOST = LOOPBACK.getHostAddress();

  private final Path log;
  private final int port;
  private final Process process;

  ThriftServer() throws IOException, InterruptedException {
    Path folder = ScratchFolders.create("thrift");
    log = folder.resolve("server.log");
    port = FreePorts.next();
    List<String> command = ChildJvm.command();
    command.addAll(
        List.of(
            "-Dhive.exec.scratchdir=" + folder.resolve("hive"),
            "-Dderby.system.durability=test",
            "--class-path="
                + TestClasspath.withoutProductOrHudi().stream()
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator)),
            "org.apache.spark.deploy.SparkSubmit",
            "--class=org.apache.spark.sql.hive.thriftserver.HiveThriftServer2",
            "--master=local[2]",
            "--jars=" + productJar(folder) + "," + TestClasspath.hudiBundle(),
            "--conf=spark.sql.extensions=io.hudisql.HudiSqlExtension",
            "--conf=spark.ui.enabled=false",
            "--conf=spark.driver.host=" + HOST,
            "--conf=spark.sql.shuffle.partitions=2",
            "spark-internal"));
    ProcessBuilder server = new ProcessBuilder(command);
    server.environment().put("HIVE_SERVER2_THRIFT_BIND_HOST", HOST);
    server.environment().put("HIVE_SERVER2_THRIFT_PORT", Integer.toString(port));
    process =
        server
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    while (!listens()) {
      if (process.waitFor(200, TimeUnit.MILLISECONDS)) {
        throw new AssertionError("The Thrift server ended:\n" + Files.readString(log));
      }
    }
  }

  /** The real jar is not built yet, so this one only points at its classes. */
  private static Path productJar(Path folder) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Class-Path", TestClasspath.packed().toUri().toString());
    Path jar = folder.resolve("product.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }

  private boolean listens() {
    try (Socket probe = new Socket(LOOPBACK, port)) {
      return probe.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  String url() {
    return "jdbc:hive2://" + HOST + ":" + port;
  }

  JdbcSession connect() {
    try {
      return new JdbcSession(DriverManager.getConnection(url(), "dbt", ""));
    } catch (SQLException failure) {
      throw new IllegalStateException("See " + log, failure);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
