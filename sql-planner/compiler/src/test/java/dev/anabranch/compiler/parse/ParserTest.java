package dev.anabranch.compiler.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlSelect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
  private static Syntax one(String sql) {
    List<Parsed> script = Parser.script(sql);
    assertThat(script).hasSize(1);
    return script.get(0).syntax();
  }

  private static Argument text(String text) {
    return new Argument.Text(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "main",
        "load/day-1",
        "v1.0.2-rc1",
        "2024-01-02",
        "1e5f00aa",
        "00ab12cd",
        "main~2",
        "기능/새것",
        "release/select",
        "order"
      })
  void readsABareRefBeforeAnAlias(String name) {
    SqlSelect select = (SqlSelect) Parser.query("SELECT * FROM s.t AT REF " + name + " x").node();
    assertThat(AtOperator.versionOf(((SqlCall) select.getFrom()).operand(0)))
        .isEqualTo(At.Ref.named(name));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "value",
        "date",
        "year",
        "count",
        "name",
        "user_id",
        "key",
        "position",
        "result",
        "branch",
        "tag",
        "log",
        "time",
        "timestamp",
        "at",
        "day",
        "month",
        "period",
        "range",
        "rows",
        "partition",
        "rank",
        "start",
        "next",
        "new",
        "old",
        "stream",
        "measure",
        "language",
        "comment",
        "index",
        "filter",
        "match",
        "member",
        "system",
        "cursor",
        "current",
        "first",
        "last",
        "open",
        "close",
        "max",
        "uuid",
        "text",
        "map",
        "list",
        "percent",
        "condition",
        "method",
        "ref",
        "commit",
        "running",
        "final",
        "이름"
      })
  void takesEverydayWordsAsNames(String word) {
    String script =
        """
        CREATE TABLE # (# INT NOT NULL, PRIMARY KEY (#)) PARTITION BY (#);
        INSERT INTO # (#) VALUES (1);
        UPDATE # SET # = # + 1 WHERE # > 0;
        SELECT #, sum(#), t.#, (#), 1 AS #, max(#) OVER (PARTITION BY # ORDER BY #), #::text
        FROM # AS t WHERE # IN (#, 1) AND # IS NULL GROUP BY # ORDER BY # DESC;
        ALTER TABLE # ADD COLUMN # INT, DROP COLUMN #
        """;
    assertThat(Parser.script(script.replace("#", word))).hasSize(5);
  }

  @Test
  void numbersParametersWithinEachStatement() {
    List<Parsed> script =
        Parser.script(
            ";SELECT ? FROM t AT BRANCH ? AS OF ? WHERE a = ?;; DROP TAG ? IN lake; -- end");
    assertThat(script).extracting(Parsed::parameterCount).containsExactly(4, 1);
    assertThat(script.get(1))
        .isEqualTo(
            new Parsed(
                new Versioning.DropRef(At.Kind.TAG, false, new Argument.Parameter(0), null),
                1,
                "lake",
                "DROP TAG ? IN lake"));
  }

  @Test
  void keepsEachStatementsTextWithoutItsLiteralsAndComments() {
    List<Parsed> script =
        Parser.script(
            """
            SELECT 'a;b', E'c', N'd', U&'e', X'0f', -1, 2.5, 3e1 /* secret */
              FROM "it's".t;; -- secret
            VALUES (0)"""
                + ", (0)".repeat(1000));
    assertThat(script.get(0).redactedText())
        .isEqualTo("SELECT ?, ?, ?, ?, ?, -?, ?, ? FROM \"it's\".t");
    assertThat(script.get(1).redactedText()).startsWith("VALUES (?), (?)").hasSize(1000);
  }

  @Test
  void tellsAKindOfRefFromAName() {
    assertThat(((Versioning.CreateRef) one("CREATE BRANCH b FROM tag/v1")).start())
        .isEqualTo(At.Ref.named("tag/v1"));
    assertThat(((Versioning.CreateRef) one("CREATE BRANCH b FROM tag IN lake")).start())
        .isEqualTo(At.Ref.named("tag"));
    assertThat(((Versioning.CreateRef) one("CREATE BRANCH b FROM TAG `v 1`~1")).start())
        .isEqualTo(new At.Ref(At.Kind.TAG, text("v 1~1"), null));
  }

  @Test
  void readsEveryOptionOfAMerge() {
    assertThat(
            one(
                "MERGE BRANCH DRY RUN b AT COMMIT 12345678 INTO 'main' IN lake ON CONFLICT KEEP SOURCE EXCEPT DISCARD s.a, b SKIP CHECKS MESSAGE 'it''s'"))
        .isEqualTo(
            new Versioning.Merge(
                text("b"),
                text("12345678"),
                text("main"),
                null,
                new Versioning.Options(
                    Versioning.Policy.KEEP_SOURCE,
                    Map.of(
                        List.of("s", "a"),
                        Versioning.Policy.DISCARD,
                        List.of("b"),
                        Versioning.Policy.DISCARD),
                    true,
                    List.of(),
                    false,
                    true,
                    text("it's"))));
  }

  @Test
  void keepsStoredTextAsTyped() {
    Ddl.CreateView view =
        (Ddl.CreateView) one("CREATE VIEW v AS\r\n\tSELECT '까치', /* why */ 1\r\n FROM t ;");
    assertThat(view.query()).isEqualTo("SELECT '까치', /* why */ 1\r\n FROM t");
    Ddl.CreateTable table =
        (Ddl.CreateTable)
            one(
                "CREATE TABLE t (a TEXT[] DEFAULT 1 + 2 NOT NULL, b MAP<STRING, ARRAY<STRUCT<x: INT, y UUID>>>)");
    assertThat(table.columns().get(0).defaultValue().text()).isEqualTo("1 + 2");
    assertThat(table.columns().get(0).notNull()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      SELCT 1                         | line 1, column 1: unexpected 'SELCT'. Did you mean SELECT?
      SELECT a FORM t                 | column 15: unexpected 't'. Did you mean FROM for 'FORM'?
      SELECT * FORM t                 | Did you mean FROM
      SELECT a, FROM t                | Remove the comma
      CREATE BRNCH b                  | column 8: unexpected 'BRNCH'. Did you mean BRANCH?
      SELECT * FROM t AT BRANC b      | Did you mean BRANCH?
      CREATE TABLE t (order INT)      | needs quotes, "order"
      SELECT 'abc                     | column 8: this quote is never closed
      SELECT 1 /* abc                 | this comment is never closed
      SELECT 1 \\ 2                   | column 10: unexpected character
      SELECT 7 // 2                   | unexpected '/'
      SELECT * FROM t WHERE           | column 22: the statement ends too early. Expected a value.
      MERGE BRANCH                    | Expected a name
      SELECT 1e99999999999            | 1e99999999999 is not a valid value
      SELECT x'aq'                    | x'aq'
      SELECT 'a'::VARCHAR(9999999999) | this number is out of range
      """)
  void explainsSyntaxErrors(String sql, String message) {
    assertThatThrownBy(() -> Parser.script(sql))
        .isInstanceOfSatisfying(
            AnabranchException.class, e -> assertThat(e.state()).isEqualTo(SqlState.SYNTAX_ERROR))
        .hasMessageContaining(message);
  }

  @Test
  void readsNestingThatNeedsMoreThanTheCallersStack() {
    String opened = "SELECT " + "(".repeat(1000) + "a";
    assertThat(Parser.script(opened + " OR b)".repeat(1000))).hasSize(1);
    assertThatThrownBy(() -> Parser.script(opened)).hasMessageContaining("ends too early");
  }

  @Test
  void refusesEndlessNesting() {
    assertThatThrownBy(() -> Parser.script("SELECT " + "(".repeat(100_000) + "1"))
        .isInstanceOfSatisfying(
            AnabranchException.class, e -> assertThat(e.state()).isEqualTo(SqlState.TOO_COMPLEX));
  }
}
