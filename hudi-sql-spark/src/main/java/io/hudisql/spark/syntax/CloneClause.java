package io.hudisql.spark.syntax;

import io.hudisql.parser.CloneText;
import io.hudisql.planner.catalog.HudiEntries;
import io.hudisql.planner.compat.Scala;
import io.hudisql.planner.compat.SparkErrors;
import io.hudisql.spark.catalog.TableLookup;
import io.hudisql.spark.compat.Catalogs;
import io.hudisql.spark.compat.ParsedTable;
import io.hudisql.spark.compat.Parsing;
import io.hudisql.table.error.ErrorClass;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Gets CLONE past Spark as the CREATE TABLE AS SELECT of its source, with a property that says what
 * it was. So Spark resolves its names, version, parameters and clauses.
 */
public enum CloneClause {
  /** The source must be a Hudi table. */
  BARE,
  USING_HUDI;

  private static final String MARK = "hudi-sql.clone";

  /** Nobody can type it, so no other query is taken for a whole table. */
  private static final String SECRET = UUID.randomUUID().toString();

  /** Reads a statement as Spark does, with what we add to its clauses. */
  interface Parser {
    LogicalPlan parse(String sql) throws ParseException;
  }

  /**
   * Nothing unless the statement is a CLONE that makes a Hudi table.
   *
   * @param isAnothers whether another extension's parser takes the statement
   * @throws SqlSyntaxException if it is a malformed one
   */
  static Optional<LogicalPlan> parse(
      SparkSession session, String sql, Parser sparks, BooleanSupplier isAnothers)
      throws ParseException {
    if (StringUtils.containsIgnoreCase(sql, "CONVERT") && CloneText.isConversion(sql)) {
      throw refusal("CONVERT TO HUDI", "CREATE TABLE name CLONE source USING hudi");
    }
    CloneText text =
        StringUtils.containsIgnoreCase(sql, "CLONE") ? CloneText.of(sql).orElse(null) : null;
    if (text == null || !text.provider().map(HudiEntries::isHudi).orElse(true)) {
      return Optional.empty();
    }
    boolean saysHudi = text.provider().isPresent() || TableLookup.isPath(nameIn(text.target()));
    if (!saysHudi
        && !TableLookup.finds(session, nameIn(text.source()))
        && isAnothers.getAsBoolean()) {
      return Optional.empty();
    }
    if (text.isShallow()) {
      throw refusal("SHALLOW CLONE", "leave out SHALLOW");
    }
    try {
      return Optional.of(
          (saysHudi ? USING_HUDI : BARE).mark(session, sparks.parse(text.asQuery()), text));
    } catch (ParseException inClause) {
      throw inClause.withCommand(sql);
    }
  }

  private static RuntimeException refusal(String statement, String remedy) {
    return SparkErrors.refusal(ErrorClass.HUDI_NEEDS_OWN_FILES.with(statement, remedy));
  }

  /** Empty where only analysis can tell. */
  private static List<String> nameIn(String written) {
    try {
      return Scala.list(Parsing.plainParser().parseMultipartIdentifier(written));
    } catch (ParseException noPlainName) {
      return Collections.emptyList();
    }
  }

  private LogicalPlan mark(SparkSession session, LogicalPlan parsed, CloneText text) {
    return ParsedTable.mark(session, parsed, MARK, SECRET + name())
        .orElseThrow(
            () ->
                SparkErrors.refusal(
                    ErrorClass.HUDI_UNSUPPORTED_OPERATION.with(
                        "run CLONE", text.target(), "it must be in " + Catalogs.SESSION)));
  }

  /** Nothing if the statement that describes the table is no CLONE. */
  public static Optional<CloneClause> of(CatalogTable wanted) {
    return Stream.of(values())
        .filter(clause -> wanted.properties().get(MARK).contains(SECRET + clause.name()))
        .findAny();
  }

  public static CatalogTable unmarked(CatalogTable wanted) {
    return ParsedTable.unmarked(wanted, MARK);
  }
}
