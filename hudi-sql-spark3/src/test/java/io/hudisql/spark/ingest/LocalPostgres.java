package io.hudisql.spark.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hudisql.spark.testing.FreePorts;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A server of its own from Debian's PostgreSQL, on loopback. */
final class LocalPostgres implements DatabaseServer {
  static final String PASSWORD = "not-for-logs";

  private static final File RELEASES = new File("/usr/lib/postgresql");

  private final Path programs;
  private final Path folder;
  private final int port;

  LocalPostgres() throws IOException {
    Optional<Path> installed =
        Stream.ofNullable(RELEASES.listFiles())
            .flatMap(Arrays::stream)
            .map(release -> release.toPath().resolve("bin"))
            .filter(bin -> Files.exists(bin.resolve("initdb")))
            .findAny();
    assumeTrue(installed.isPresent(), "Debian's package postgresql is not installed");
    programs = installed.get();
    // The server's user may not be able to enter the build's folder.
    folder =
        Files.setPosixFilePermissions(
            Files.createTempDirectory("postgres"), PosixFilePermissions.fromString("rwxrwxrwx"));
    port = FreePorts.next();
    Files.writeString(folder.resolve("password"), PASSWORD);
    run(
        "initdb",
        "-D",
        "data",
        "-U",
        "test",
        "--pwfile",
        "password",
        "-A",
        "scram-sha-256",
        "--no-sync",
        "--locale",
        "C");
    run(
        "pg_ctl",
        "-D",
        "data",
        "-l",
        "log",
        "-w",
        "-o",
        "-F -c wal_level=logical -c log_statement=all -h 127.0.0.1 -k '' -p " + port,
        "start");
  }

  int port() {
    return port;
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=test";
  }

  @Override
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url() + "&password=" + PASSWORD);
  }

  /** Every statement that it has been sent. */
  List<String> log() throws IOException {
    return Files.readAllLines(folder.resolve("log"));
  }

  private void run(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s: %s", command, output).isZero();
  }

  @Override
  public void close() throws IOException {
    run("pg_ctl", "-D", "data", "-m", "immediate", "stop");
    FileUtils.deleteDirectory(folder.toFile());
  }
}
