package io.hudisql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * Damages valid statements at random. For a soak, set hudisql.fuzz.seed and hudisql.fuzz.inputs.
 */
class ParserFuzzTest {
  private static final long SEED = Long.getLong("hudisql.fuzz.seed", 1);
  private static final int INPUTS = Integer.getInteger("hudisql.fuzz.inputs", 20_000);

  private static final List<List<String>> STATEMENTS =
      List.of(
          words("DELETE FROM db . t AS x WHERE a IN ( SELECT /*+ h */ b FROM u ) ;"),
          words("WITH a ( x ) AS ( SELECT 1 ) , b AS ( SELECT 2 ) DELETE FROM t"),
          words("UPDATE `t` SET a . b = m [ 'k' ] , c = CASE WHEN d THEN 1. ELSE end END WHERE e"),
          words(
              "MERGE WITH SCHEMA EVOLUTION INTO t USING ( SELECT * FROM u ) s ON t . k = s . k"
                  + " WHEN MATCHED AND NOT a THEN UPDATE SET a = 1 WHEN MATCHED THEN UPDATE SET *"
                  + " WHEN NOT MATCHED BY TARGET THEN INSERT ( a , b ) VALUES ( 1 , r'x' )"
                  + " WHEN NOT MATCHED BY SOURCE THEN DELETE"));
  private static final List<List<String>> COMMANDS =
      List.of(
          words("EXPLAIN COST DRY RUN DELETE FROM t WHERE a = ?"),
          words("WITH a AS ( SELECT 1 ) MERGE WITH SCHEMA EVOLUTION INTO t USING a"),
          words("CALL system . p ( 1 , `b` => map ( 'k' , : v ) , c => - 1 ) ;"),
          words("ALTER TABLE db . t ADD CONSTRAINT c CHECK ( a > 0 )"),
          words("ALTER TABLE t DROP CONSTRAINT IF EXISTS c"),
          words("DESC HISTORY '/p' LIMIT 1"),
          words("DESCRIBE DETAIL hudi . `/p`"),
          words("RESTORE TABLE t TO TIMESTAMP AS OF now ( ) - INTERVAL 1 DAY"),
          words("REVERT COMMIT 1 ON TABLE t"),
          words("OPTIMIZE t WHERE p IN ( 1 ) ZORDER BY ( a , b . c )"),
          words("VACUUM t RETAIN 1.5 HOURS DRY RUN"),
          words("CHECK TABLE t"),
          words("RUN COMPACTION ON t AT ?"),
          words("SHOW COMPACTION ON t LIMIT : n"),
          words("SHOW INDEXES IN TABLE t"),
          words(
              "CREATE INDEX IF NOT EXISTS i ON t USING k ( a OPTIONS ( x . y = 1 ) , b ) OPTIONS ( 'e' 'f' )"),
          words("DROP INDEX IF EXISTS i ON TABLE t"),
          words("REFRESH INDEX i ON t"));
  private static final List<String> NOISE =
      words("' \" ` \\ /* */ -- \n \r \0 \uffff \ud83d 😀 é ; ( ) [ ] . r' $ ==");

  private enum Outcome {
    STATEMENT,
    NOT_OURS,
    SYNTAX_ERROR
  }

  @Test
  void rowChangesYieldOnlyStatementsOrSyntaxErrors() {
    fuzz(STATEMENTS, StatementParser::parse);
  }

  @Test
  void commandsYieldOnlyStatementsOrSyntaxErrors() {
    COMMANDS.forEach(
        words -> assertThat(StatementParser.parseCommand(String.join(" ", words))).isPresent());
    fuzz(COMMANDS, StatementParser::parseCommand);
  }

  private static void fuzz(List<List<String>> valid, Function<String, Optional<Statement>> parser) {
    Random random = new Random(SEED);
    Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
    for (int i = 0; i < INPUTS; i++) {
      String sql = damagedStatement(random, valid);
      try {
        outcomes.merge(check(sql, parser), 1, Integer::sum);
      } catch (RuntimeException | AssertionError failure) {
        throw new AssertionError("seed " + SEED + ", input " + i + ": " + sql, failure);
      }
    }

    assertThat(outcomes).containsOnlyKeys(Outcome.values());
  }

  private static Outcome check(String sql, Function<String, Optional<Statement>> parser) {
    try {
      Optional<Statement> statement = parser.apply(sql);
      statement.ifPresent(parsed -> checkFragments(sql, parsed));
      return statement.isPresent() ? Outcome.STATEMENT : Outcome.NOT_OURS;
    } catch (SqlSyntaxException error) {
      checkPosition(sql, error.position());
      // A name in this style is the lexer's, and means nothing to a user.
      assertThat(error.problem())
          .doesNotContain("QUOTED_NAME", "OPERATOR", "WORD", "DIGITS", "STRING");
      return Outcome.SYNTAX_ERROR;
    }
  }

  private static void checkFragments(String sql, Statement statement) {
    int previousEnd = 0;
    for (Fragment fragment : Fragments.expressionsOf(statement)) {
      checkPosition(sql, fragment.start());
      assertThat(fragment.start().offset()).isGreaterThanOrEqualTo(previousEnd);
      assertThat(fragment.text())
          .isNotEmpty()
          .isEqualTo(sql.substring(fragment.start().offset(), fragment.endOffset()));
      previousEnd = fragment.endOffset();
    }
  }

  private static void checkPosition(String sql, Position position) {
    String before = sql.substring(0, position.offset());
    assertThat(position.line()).isEqualTo(1 + before.chars().filter(c -> c == '\n').count());
    assertThat(position.column()).isEqualTo(before.length() - before.lastIndexOf('\n'));
  }

  private static String damagedStatement(Random random, List<List<String>> valid) {
    List<String> words = new ArrayList<>(pick(random, valid));
    for (int edits = 1 + random.nextInt(3); edits > 0 && !words.isEmpty(); edits--) {
      int at = random.nextInt(words.size());
      switch (random.nextInt(5)) {
        case 0 -> words.remove(at);
        case 1 -> words.add(at, pick(random, NOISE));
        case 2 -> words.add(at, pick(random, pick(random, valid)));
        case 3 -> words.set(at, words.get(at) + pick(random, NOISE));
        default -> words.subList(at, words.size()).clear();
      }
    }
    return String.join(" ", words);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}
