package io.hudisql.spark.testing;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts Java processes with this one's options. */
public final class ChildJvm {
  private ChildJvm() {}

  /** The command up to the classpath. */
  public static List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(argument -> argument.startsWith("--add-opens"))
        .forEach(command::add);
    for (String name :
        List.of(
            "user.timezone", "file.encoding", "log4j2.configurationFile", "log4j.configuration")) {
      command.add("-D" + name + "=" + System.getProperty(name, ""));
    }
    // Its statements are short, so the optimising compiler would only take a core from the tests.
    command.addAll(List.of("-Xmx2g", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m"));
    return command;
  }

  /** A process that runs {@code main} on this one's classpath. */
  public static ProcessBuilder running(Class<?> main, String... arguments) {
    List<String> command = command();
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
