package dev.anabranch.sqllogic.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.loading.Postgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random definitions and changes succeed and fail as on PostgreSQL, and leave the same rows. */
@Tag("servers")
class StatementsOnPostgresTest {
  private static final List<String> SET_UP =
      List.of(
          "CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad')",
          "CREATE TABLE p (id INT PRIMARY KEY, n INT, s TEXT, m mood DEFAULT 'ok')",
          "CREATE TABLE c (id INT PRIMARY KEY, p INT, n SMALLINT DEFAULT 1)");

  /**
   * A statement changes one row of {@code p}, or none of its unique columns, since PostgreSQL
   * checks those row by row.
   */
  private static final List<String> CHANGES =
      """
      INSERT INTO p (id, n, s) VALUES (<id>, <n>, <s>), (<id>, <n>, <s>)
      INSERT INTO p (id, n, s, m) VALUES (<id>, <n>, <s>, <m>)
      INSERT INTO p (id, n, s) VALUES (<id>, <n>, <s>) ON CONFLICT DO NOTHING
      INSERT INTO p (id, n, s) VALUES (<id>, <n>, <s>) ON CONFLICT (id) DO UPDATE SET n = excluded.n, s = p.s || excluded.s
      INSERT INTO p (id, s) VALUES (<id>, <s>) ON CONFLICT (lower(s)) DO UPDATE SET m = <m>
      INSERT INTO c VALUES (<id>, <id>)
      INSERT INTO c SELECT id + <id>, id, n FROM p WHERE m >= <m> ON CONFLICT DO NOTHING
      UPDATE p SET n = <n>, s = <s> WHERE id = <id>
      UPDATE p SET id = <id> WHERE id = <id>
      UPDATE p SET m = <m> WHERE m < <m>
      UPDATE p SET (n, s) = (SELECT max(n), min(id)::text FROM c WHERE c.p = p.id) WHERE id = <id>
      UPDATE c SET n = c.n * p.n * 100 FROM p WHERE p.id = c.p
      DELETE FROM p WHERE n < <n>
      DELETE FROM c USING p WHERE p.id = c.p AND p.s = <s>
      WITH gone AS (DELETE FROM c WHERE id = <id> RETURNING *) INSERT INTO p (id, n) SELECT id + 10, n FROM gone
      MERGE INTO c USING p ON c.id = p.id WHEN MATCHED AND p.n > 1 THEN DELETE WHEN MATCHED THEN UPDATE SET n = p.n WHEN NOT MATCHED THEN INSERT VALUES (p.id, p.id)
      SELECT id, rank() OVER (ORDER BY m DESC, n) FROM p WHERE m <> <m>
      """
          .lines()
          .toList();

  private static final List<String> DEFINITIONS =
      """
      CREATE UNIQUE INDEX folded ON p (lower(s))
      CREATE UNIQUE INDEX some_rows ON p (n) WHERE m > 'sad'
      DROP INDEX folded
      DROP INDEX some_rows
      ALTER TABLE p ADD CONSTRAINT pair UNIQUE NULLS NOT DISTINCT (n, s)
      ALTER TABLE p DROP CONSTRAINT pair
      ALTER TABLE p ADD CONSTRAINT small CHECK (n < 4)
      ALTER TABLE p DROP CONSTRAINT small
      ALTER TABLE p ALTER n SET NOT NULL
      ALTER TABLE p ALTER n DROP NOT NULL
      ALTER TABLE p ALTER n SET DEFAULT 2
      ALTER TABLE p ALTER n TYPE BIGINT
      ALTER TABLE p ALTER n TYPE SMALLINT USING n + 1
      ALTER TABLE p ALTER s TYPE VARCHAR(2)
      ALTER TABLE p ALTER s TYPE TEXT USING upper(s)
      ALTER TABLE p ADD extra INT DEFAULT <n>
      ALTER TABLE p DROP extra
      ALTER TABLE c ADD CONSTRAINT parent FOREIGN KEY (p) REFERENCES p ON DELETE CASCADE ON UPDATE SET NULL
      ALTER TABLE c DROP CONSTRAINT parent
      TRUNCATE c
      """
          .lines()
          .toList();

  private static final Map<String, List<String>> VALUES =
      Map.of(
          "id", List.of("1", "2", "3", "4", "5", "6", "7", "8"),
          "n", List.of("0", "1", "2", "3", "4", "5", "NULL::int"),
          "s", List.of("'a'", "'A'", "'b'", "'B'", "'cc'", "''", "NULL"),
          "m", List.of("'sad'", "'ok'", "'glad'"));

  static LongStream seeds() {
    long first = Long.getLong("seed", 1);
    return LongStream.range(first, first + Integer.getInteger("rounds", 20));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theSameRowsRemain(long seed) throws Exception {
    Random random = new Random(seed);
    Function<List<String>, String> pick = choices -> choices.get(random.nextInt(choices.size()));
    List<String> script = new ArrayList<>(SET_UP);
    while (script.size() < 120) {
      script.add(
          Pattern.compile("<(\\w+)>")
              .matcher(pick.apply(random.nextInt(4) == 0 ? DEFINITIONS : CHANGES))
              .replaceAll(hole -> pick.apply(VALUES.get(hole.group(1)))));
    }
    try (Postgres server = new Postgres();
        Connection theirs = server.connect();
        Connection ours = DriverManager.getConnection("jdbc:anabranch:mem:")) {
      for (int step = 0; step < script.size(); step++) {
        String sql = script.get(step);
        Answer expected = Answer.of(theirs, sql);
        if (sql.contains("ON CONFLICT") && expected.state().matches("23502|23514")) {
          // PostgreSQL also checks a row that it does not insert.
          continue;
        }
        Answer actual = Answer.of(ours, sql);
        String place =
            "seed %d, step %d: %s gave %s, not %s".formatted(seed, step, sql, actual, expected);
        // A statement with two faults may report either.
        assertThat(actual.failed()).as(place).isEqualTo(expected.failed());
        assertThat(actual.state()).as(place).doesNotStartWith("XX");
        if (!sql.matches("(ALTER|CREATE|DROP|TRUNCATE).*")) {
          assertThat(actual.rows()).as(place).isEqualTo(expected.rows());
        }
        for (String table :
            step < SET_UP.size()
                ? List.<String>of()
                : List.of("SELECT * FROM p", "SELECT * FROM c")) {
          assertThat(Answer.of(ours, table)).as(place).isEqualTo(Answer.of(theirs, table));
        }
      }
    }
  }
}
