package io.hudisql.bench;

import java.nio.file.Paths;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import org.apache.spark.deploy.PythonRunner;

/**
 * A PySpark program that runs each statement by {@code spark.sql}, and collects its rows. It calls
 * the public methods here.
 */
public final class PythonClient implements Client {
  private static final BlockingQueue<String> STATEMENTS = new SynchronousQueue<>();
  private static final BlockingQueue<List<String>> ANSWERS = new SynchronousQueue<>();

  private PythonClient() {}

  /** Returns once the program has made its Spark session, which is this JVM's too. */
  static Client start() throws InterruptedException {
    String program =
        Paths.get(System.getProperty("hudisql.root"), "hudi-sql-bench", "client.py").toString();
    Thread python = new Thread(() -> PythonRunner.main(new String[] {program, ""}));
    EngineRun.exitOnFailure(python);
    python.start();
    PythonClient client = new PythonClient();
    client.rows("SELECT 1");
    return client;
  }

  @Override
  public List<String> rows(String sql) throws InterruptedException {
    STATEMENTS.put(sql);
    return ANSWERS.take();
  }

  public static String nextStatement() throws InterruptedException {
    return STATEMENTS.take();
  }

  public static void answer(List<String> rows) throws InterruptedException {
    ANSWERS.put(rows);
  }
}
