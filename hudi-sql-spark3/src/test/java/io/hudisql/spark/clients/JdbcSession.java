package io.hudisql.spark.clients;

import io.hudisql.spark.testing.QueryResult;
import io.hudisql.spark.testing.SqlEngine;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** One connection of Hive's JDBC driver. */
record JdbcSession(Connection connection) implements SqlEngine, AutoCloseable {
  @Override
  public QueryResult sql(String sql) {
    try (Statement statement = connection.createStatement()) {
      return read(statement.executeQuery(sql));
    } catch (SQLException failure) {
      throw new IllegalStateException(sql.substring(0, Math.min(sql.length(), 300)), failure);
    }
  }

  static QueryResult read(ResultSet result) throws SQLException {
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      columns.add(result.getMetaData().getColumnName(i));
    }
    List<String> rows = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int i = 1; i <= columns.size(); i++) {
        row.add(Objects.toString(result.getString(i), "NULL"));
      }
      rows.add(row.toString());
    }
    return new QueryResult(columns, rows);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
