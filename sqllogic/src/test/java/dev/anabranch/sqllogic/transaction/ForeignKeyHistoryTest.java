package dev.anabranch.sqllogic.transaction;

import static dev.anabranch.sqllogic.transaction.Sql.column;
import static dev.anabranch.sqllogic.transaction.Sql.connect;
import static dev.anabranch.sqllogic.transaction.Sql.run;
import static dev.anabranch.sqllogic.transaction.Sql.value;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random writes, merges, picks and reverts, in a warehouse with foreign keys and in a twin without
 * them. A step must be refused exactly if a plain query then finds an orphan in the twin. {@code
 * -Dseeds=n} runs more.
 */
class ForeignKeyHistoryTest {
  private static final int STEPS = 120;
  private static final String TABLES =
      """
      CREATE TABLE p (a INT, b INT, n INT, up INT, PRIMARY KEY (a, b));
      CREATE TABLE c (id INT PRIMARY KEY, a INT, b INT);
      CREATE TABLE bag (c INT)""";
  private static final String KEYS =
      """
      ALTER TABLE p ADD FOREIGN KEY (up, b) REFERENCES p;
      ALTER TABLE c ADD FOREIGN KEY (a, b) REFERENCES p;
      ALTER TABLE bag ADD FOREIGN KEY (c) REFERENCES c""";
  private static final String ORPHANS =
      """
      SELECT (SELECT count(*) FROM p AS x WHERE up IS NOT NULL AND NOT EXISTS (SELECT * FROM p WHERE a = x.up AND b = x.b))
        + (SELECT count(*) FROM c WHERE a + b IS NOT NULL AND NOT EXISTS (SELECT * FROM p WHERE a = c.a AND b = c.b))
        + (SELECT count(*) FROM bag WHERE c NOT IN (SELECT id FROM c))""";
  private static final String ROWS =
      "SELECT concat_ws(' ', 'p', a, b, n, up) FROM p UNION ALL SELECT concat_ws(' ', 'c', id, a, b) FROM c UNION ALL SELECT 'bag ' || c FROM bag ORDER BY 1";

  /** Each # becomes a small number, and @ another branch. */
  private static final List<String> STEP =
      List.of(
          "INSERT INTO p VALUES (#, #, 0, NULL), (#, #, 0, NULL) ON CONFLICT DO NOTHING",
          "INSERT INTO p VALUES (#, #, 0, NULL) ON CONFLICT DO NOTHING",
          "INSERT INTO c VALUES (# * 3 + #, #, #)",
          "INSERT INTO c SELECT # * 3 + #, a, b FROM p ORDER BY (a + #) % 3, b LIMIT 1",
          "INSERT INTO bag SELECT id FROM c WHERE id % 3 = #",
          "UPDATE p SET up = # WHERE a = # AND b = #",
          "UPDATE p SET a = # WHERE a = # AND b = #",
          "UPDATE p SET n = # WHERE a = #",
          "UPDATE c SET a = # WHERE id % 3 = #",
          "UPDATE c SET b = # WHERE id % 3 = #",
          "DELETE FROM p WHERE a = # AND b = #",
          "DELETE FROM p WHERE b = #",
          "DELETE FROM c WHERE id % 3 = #",
          "DELETE FROM bag WHERE c % 3 = #",
          "MERGE BRANCH @",
          "MERGE BRANCH @ ON CONFLICT KEEP SOURCE",
          "MERGE BRANCH @ ON CONFLICT OVERWRITE",
          "MERGE BRANCH @ ON CONFLICT DISCARD",
          "CHERRY PICK BRANCH @",
          "REVERT BRANCH @",
          "ROLLBACK TABLE c TO BRANCH @",
          "FLUSH CATALOG",
          "OPTIMIZE TABLE p");

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 8));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onlyWhatLeavesAnOrphanIsRefused(int seed) throws SQLException {
    Random random = new Random(seed);
    try (Connection keyed = connect("jdbc:anabranch:mem:");
        Connection twin = connect("jdbc:anabranch:mem:")) {
      run(keyed, TABLES + ";" + KEYS);
      run(twin, TABLES);
      for (Connection each : List.of(keyed, twin)) {
        run(
            each,
            "INSERT INTO p VALUES (0, 0, 0, NULL); CREATE BRANCH b0; CREATE BRANCH b1; CREATE BRANCH b2");
      }
      StringBuilder story = new StringBuilder();
      for (int step = 0; step < STEPS; step++) {
        int branch = random.nextInt(3);
        String sql =
            Pattern.compile("#")
                .matcher(STEP.get(random.nextInt(STEP.size())))
                .replaceAll(hash -> "" + random.nextInt(3))
                .replace("@", "b" + (branch + 1 + random.nextInt(2)) % 3);
        story.append("b%d: %s\n".formatted(branch, sql));
        run(keyed, "USE BRANCH b" + branch);
        run(twin, "USE BRANCH b" + branch);
        String head =
            value(twin, "SELECT commitHash FROM sys.refs WHERE refName = ?", "b" + branch);
        boolean fails = fails(twin, sql) || !value(twin, ORPHANS).equals("0");
        if (fails) {
          run(twin, "ALTER BRANCH b%d ASSIGN COMMIT '%s'".formatted(branch, head));
        }
        assertThat(fails(keyed, sql)).as("%s", story).isEqualTo(fails);
        assertThat(column(keyed, ROWS)).as("%s", story).isEqualTo(column(twin, ROWS));
      }
    }
  }

  private static boolean fails(Connection connection, String sql) {
    try {
      run(connection, sql);
      return false;
    } catch (SQLException refused) {
      assertThat(refused.getSQLState()).as(refused.getMessage()).isIn("23503", "23505", "VC001");
      return true;
    }
  }
}
