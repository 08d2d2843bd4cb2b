package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hudisql.spark.testing.FreePorts;
import io.hudisql.spark.testing.ScratchFolders;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** A server of its own, from the program that {@code hudisql.mysqld} names, on loopback. */
final class LocalMySql implements DatabaseServer {
  /** Only the Maven profile of that property fetches these. */
  static final Path JARS = Path.of("target", "debezium-mysql").toAbsolutePath();

  private final int port = FreePorts.next();
  private final Driver driver;
  private final Process server;

  LocalMySql() throws Exception {
    String program = System.getProperty("hudisql.mysqld", "");
    assumeTrue(!program.isEmpty(), "-Dhudisql.mysqld names no MySQL server");
    URL[] jar = {JARS.resolve("mysql-connector-j.jar").toUri().toURL()};
    driver =
        new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())
            .loadClass("com.mysql.cj.jdbc.Driver")
            .asSubclass(Driver.class)
            .getConstructor()
            .newInstance();
    Path folder = ScratchFolders.create("mysql").toAbsolutePath();
    Path log = folder.resolve("log");
    ProcessBuilder mysqld =
        new ProcessBuilder(
                program,
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("data"),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=socket",
                "--loose-mysqlx=OFF",
                "--default-time-zone=+02:00",
                "--character-set-server=utf8mb4",
                // This lets in dates of zeros.
                "--sql-mode=STRICT_ALL_TABLES",
                "--initialize-insecure")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    assertThat(mysqld.start().waitFor()).as(Files.readString(log)).isZero();
    mysqld.command().remove("--initialize-insecure");
    server = mysqld.start();
    while (!Files.readString(log).contains("ready for connections")) {
      assertThat(server.waitFor(100, TimeUnit.MILLISECONDS)).as(Files.readString(log)).isFalse();
    }
  }

  int port() {
    return port;
  }

  @Override
  public Connection connect() throws SQLException {
    return driver.connect(
        "jdbc:mysql://127.0.0.1:%d/shop?user=root&createDatabaseIfNotExist=true&allowMultiQueries=true"
            .formatted(port),
        new Properties());
  }

  /** The first column, as text, with times in UTC. */
  List<String> texts(String query) throws SQLException {
    try (Connection connection = connect();
        java.sql.Statement statement = connection.createStatement()) {
      statement.execute("SET time_zone = '+00:00'");
      List<String> texts = new ArrayList<>();
      for (ResultSet rows = statement.executeQuery(query); rows.next(); ) {
        texts.add(rows.getString(1));
      }
      return texts;
    }
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
