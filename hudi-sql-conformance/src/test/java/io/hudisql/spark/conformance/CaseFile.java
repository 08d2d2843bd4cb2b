package io.hudisql.spark.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a file of cases.
 *
 * <pre>{@code
 * # text         a comment
 * === name tags  starts a case; the tag hudi marks one that has no meaning for other formats
 * statement;     may span lines; $TYPE, $DIR and $PROVIDER are filled in
 * --> a|b        one row that it must return, in any order; "--> (none)" for no rows
 * --! pattern    it must fail, with a message that holds the pattern
 * --~ pattern    its rows must hold the pattern
 * --= NAME       keeps its first value as $NAME
 * --? condition  at the end, stock Hudi must also read the same rows of t under this WHERE
 * }</pre>
 */
final class CaseFile {
  private static final int MARK_LENGTH = 4;

  private final String fileName;
  private final List<Case> cases = new ArrayList<>();
  private final StringBuilder statement = new StringBuilder();
  private int lineNumber;

  private CaseFile(String fileName) {
    this.fileName = fileName;
  }

  static List<Case> read(Path file) throws IOException {
    CaseFile reader = new CaseFile(file.getFileName().toString());
    Files.readAllLines(file).forEach(reader::readLine);
    reader.requireNoOpenStatement();
    return reader.cases;
  }

  private void readLine(String line) {
    lineNumber++;
    int split = Math.min(MARK_LENGTH, line.length());
    String rest = line.substring(split);
    switch (line.substring(0, split)) {
      case "=== " -> startCase(rest.split(" ", -1)[0]);
      case "--> " -> lastStep().expectRow(rest);
      case "--! " -> lastStep().errorPattern = rest;
      case "--~ " -> lastStep().rowsPattern = rest;
      case "--= " -> lastStep().variable = rest;
      case "--? " -> last(cases).filters().add(rest);
      default -> readStatementLine(line);
    }
  }

  private void startCase(String name) {
    requireNoOpenStatement();
    cases.add(
        new Case(
            fileName.replaceFirst("\\.sql$", "") + "/" + name,
            new ArrayList<>(),
            new ArrayList<>()));
  }

  private void readStatementLine(String line) {
    if (line.isBlank() || line.startsWith("#")) {
      return;
    }
    if (line.endsWith(";")) {
      statement.append(line, 0, line.length() - 1);
      last(cases).steps().add(new Step(statement.toString(), origin()));
      statement.setLength(0);
    } else {
      statement.append(line).append('\n');
    }
  }

  private Step lastStep() {
    requireNoOpenStatement();
    return last(last(cases).steps());
  }

  private <T> T last(List<T> list) {
    if (list.isEmpty()) {
      throw new IllegalArgumentException(origin() + ": this line has nothing to belong to");
    }
    return list.get(list.size() - 1);
  }

  // A forgotten semicolon would otherwise drop a statement, or hand its rows to the one before.
  private void requireNoOpenStatement() {
    if (!statement.isEmpty()) {
      throw new IllegalArgumentException(origin() + ": the statement above has no semicolon");
    }
  }

  private String origin() {
    return fileName + ":" + lineNumber;
  }
}
