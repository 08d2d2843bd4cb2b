package io.hudisql.spark.ingest;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A database that a test has started on loopback. */
interface DatabaseServer extends AutoCloseable {
  Connection connect() throws SQLException;

  default void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        java.sql.Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  void close() throws IOException;
}
