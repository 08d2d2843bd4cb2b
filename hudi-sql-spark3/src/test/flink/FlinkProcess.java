import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.ExceptionUtils;

/**
 * The JVM behind the tests' {@code Flink}. It is run from its source, so that no module compiles
 * against Flink. It answers each line of input with one line, and ends when its input does.
 */
public final class FlinkProcess {
  private TableEnvironment tables;
  private CloseableIterator<Row> stream = CloseableIterator.empty();

  private FlinkProcess() {}

  private static TableEnvironment session(String mode) {
    Configuration settings = new Configuration();
    settings.setString("execution.runtime-mode", mode);
    for (String address :
        List.of(
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host",
            "rest.bind-address",
            "rest.address")) {
      settings.setString(address, "127.0.0.1");
    }
    settings.setString("rest.bind-port", "0");
    settings.setString("parallelism.default", "1");
    settings.setString("table.exec.sink.upsert-materialize", "NONE");
    return TableEnvironment.create(settings);
  }

  public static void main(String[] args) throws IOException {
    PrintStream replies = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    FlinkProcess flink = new FlinkProcess();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] request = line.split(" ", 2);
      // A stream that lacks a row would be waited on for ever.
      Future<?> limit = timer.schedule(() -> System.exit(1), 2, MINUTES);
      try {
        replies.println("rows:" + String.join("\t", flink.answer(request[0], request[1])));
      } catch (Exception failure) {
        replies.println("error:" + ExceptionUtils.stringifyException(failure).replace('\n', ' '));
      }
      limit.cancel(false);
    }
    // A streaming job would keep the JVM alive.
    System.exit(0);
  }

  private List<String> answer(String verb, String argument) throws Exception {
    return switch (verb) {
      case "session" -> {
        stream.close();
        tables = session(argument);
        yield List.of();
      }
      case "run" -> take(tables.executeSql(argument).collect(), Integer.MAX_VALUE);
      case "follow" -> {
        stream = tables.executeSql(argument).collect();
        yield List.of();
      }
      case "take" -> take(stream, Integer.parseInt(argument));
      default -> throw new IllegalArgumentException(verb);
    };
  }

  private static List<String> take(Iterator<Row> rows, int most) {
    List<String> taken = new ArrayList<>();
    while (taken.size() < most && rows.hasNext()) {
      taken.add(rows.next().toString());
    }
    return taken;
  }
}
