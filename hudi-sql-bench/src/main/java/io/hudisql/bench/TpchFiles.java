package io.hudisql.bench;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Collectors;

/**
 * Writes TPC-H by Trino's generator: the tables as text, views of them in {@code tables.sql}, and
 * the queries as {@code q1.sql} to {@code q22.sql}. It needs a newer Guava than Spark has, and so a
 * JVM of its own.
 */
public final class TpchFiles {
  /** About what the eight tables have at scale factor 1. */
  private static final double ROWS_PER_SCALE = 10_000_000;

  private TpchFiles() {}

  /** Takes the folder and the rows. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Paths.get(arguments[0]));
    for (int number = 1; number <= 22; number++) {
      String name = "q" + number + ".sql";
      Files.write(folder.resolve(name), query(name).getBytes(StandardCharsets.UTF_8));
    }
    List<String> views = new ArrayList<>();
    for (TpchTable<?> table : TpchTable.getTables()) {
      Path file = folder.resolve(table.getTableName() + ".tbl");
      try (Writer out = Files.newBufferedWriter(file)) {
        for (TpchEntity row :
            table.createGenerator(Long.parseLong(arguments[1]) / ROWS_PER_SCALE, 1, 1)) {
          String line = row.toLine();
          out.append(line, 0, line.lastIndexOf('|')).append('\n');
        }
      }
      views.add(
          String.format(
              "CREATE OR REPLACE TEMP VIEW generated_%s (%s) USING csv OPTIONS (path '%s', sep '|', mode 'FAILFAST');",
              table.getTableName(),
              table.getColumns().stream()
                  .map(column -> column.getColumnName() + " " + typeOf(column))
                  .collect(Collectors.joining(", ")),
              file));
    }
    Files.write(folder.resolve("tables.sql"), views);
  }

  /** Spark has no such decimal literals, and not every catalog keeps views. */
  private static String query(String name) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/" + name)) {
      return new Scanner(in, "UTF-8")
          .useDelimiter("\\A")
          .next()
          .replaceAll("--.*", "")
          .replaceAll("decimal '([\\d.]+)'", "$1")
          .replace("REPLACE VIEW", "REPLACE TEMP VIEW");
    }
  }

  private static String typeOf(TpchColumn<?> column) {
    switch (column.getType().getBase()) {
      case IDENTIFIER:
        return "BIGINT";
      case DOUBLE:
        return "DECIMAL(15, 2)";
      case VARCHAR:
        return "STRING";
      default:
        return column.getType().getBase().name();
    }
  }
}
