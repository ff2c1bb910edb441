package dev.anabranch.compiler.translate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.compiler.testing.CompilerFixture;
import dev.anabranch.storage.error.AnabranchException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A query that makes no sense is refused before it runs, with a SQLSTATE that says why. */
class InvalidQueriesTest {
  private static final CompilerFixture COMPILER =
      new CompilerFixture("CREATE TABLE t AS SELECT 1 AS i, 'a' AS s, DATE '2024-01-31' AS dt");

  @AfterAll
  static void close() {
    COMPILER.close();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # Names
          42601 | SELECT i FROM t WHERE
          42P01 | SELECT i FROM missing
          42703 | SELECT missing FROM t
          42703 | SELECT t.missing FROM t
          42703 | SELECT 1 FROM t, (SELECT i) AS u
          42702 | SELECT i FROM t AS a, t AS b
          42712 | SELECT 1 FROM t, t
          42883 | SELECT missing(i) FROM t
          42704 | SELECT CAST(i AS missing) FROM t
          42P10 | SELECT i FROM t ORDER BY 2
          42P10 | SELECT DISTINCT i FROM t ORDER BY s
          # Types
          42883 | SELECT dt * 2 FROM t
          42883 | SELECT sum(dt) FROM t
          42883 | SELECT abs(i, i) FROM t
          42804 | SELECT i FROM t WHERE dt
          42804 | SELECT coalesce(i, dt) FROM t
          42804 | SELECT i FROM t UNION SELECT dt FROM t
          42846 | SELECT CAST(dt AS BOOLEAN) FROM t
          # Shapes
          42601 | SELECT i FROM t UNION SELECT i, s FROM t
          42601 | SELECT (SELECT i, s FROM t)
          42803 | SELECT i, count(*) FROM t
          42803 | SELECT s FROM t GROUP BY i
          42803 | SELECT i FROM t WHERE count(*) > 1
          42803 | SELECT sum(count(*)) FROM t
          42P20 | SELECT i FROM t WHERE rank() OVER (ORDER BY i) = 1
          42P19 | WITH RECURSIVE u(n) AS (SELECT n FROM u) SELECT n FROM u
          """)
  void isRefused(String state, String query) {
    assertThatThrownBy(() -> COMPILER.bind(query))
        .isInstanceOfSatisfying(
            AnabranchException.class,
            error -> assertThat(error.state().code()).as(error.getMessage()).isEqualTo(state));
  }
}
