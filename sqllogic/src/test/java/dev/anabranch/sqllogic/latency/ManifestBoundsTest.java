package dev.anabranch.sqllogic.latency;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Skipping manifests by the bounds of their columns changes no answer. */
class ManifestBoundsTest {
  private static final int FILES = 40;
  private static final List<String> OPERATORS = List.of("=", "<", "<=", ">", ">=", "<>");
  private static final List<String> PROBES =
      List.of(
          "n @ #",
          "n IS NULL",
          "late @ #",
          "late IS NULL",
          "d @ # / 2e0",
          "d @ CAST('NaN' AS DOUBLE)",
          "money @ # - 100",
          "word @ 'w#'",
          "word LIKE 'w#%'",
          "long_word @ repeat('é', 70) || '#'",
          "born @ DATE '1969-12-01' + #");

  private static void insert(Connection connection, int step, String late) throws SQLException {
    Sql.run(
        connection,
        """
        INSERT INTO t SELECT x, nullif(x, x / 7 * 7),
          CASE WHEN x %% 50 = 3 THEN CAST('NaN' AS DOUBLE) ELSE x / 2e0 END, x - 100, 'w' || x,
          repeat('é', 70) || x, DATE '1969-12-01' + CAST(x AS INT) %s
        FROM generate_series(%d, %d) AS g (x)"""
            .formatted(late, step * FILES, (step + 1) * FILES - 1));
    Sql.run(connection, "FLUSH CATALOG");
  }

  @Test
  void answersAreThoseOfAFullScan() throws SQLException {
    String url = "jdbc:anabranch:mem:" + UUID.randomUUID();
    try (Connection pruned = DriverManager.getConnection(url);
        Connection whole = DriverManager.getConnection(url + "?debug.pruning=false")) {
      Sql.run(
          pruned,
          """
          CREATE TABLE t (part INT, n INT, d DOUBLE, money DECIMAL(9, 2), word VARCHAR,
            long_word VARCHAR, born DATE) PARTITION BY (part)""");
      insert(pruned, 0, "");
      insert(pruned, 1, "");
      Sql.run(pruned, "ALTER TABLE t ALTER COLUMN n TYPE BIGINT");
      Sql.run(pruned, "ALTER TABLE t ADD COLUMN late INT");
      insert(whole, 2, ", x");
      insert(whole, 3, ", x");
      Sql.run(pruned, "DELETE FROM t WHERE part IN (41, 90)");
      Sql.run(pruned, "FLUSH CATALOG");
      insert(pruned, 4, ", NULL");
      assertThat(
              String.join("\n", Sql.cells(pruned, "EXPLAIN ANALYZE SELECT * FROM t WHERE n = 1")))
          .containsPattern("manifests: 1 read, [3-9] skipped");
      Random random = new Random(1);
      for (int round = 0; round < 8 * PROBES.size(); round++) {
        String query =
            "SELECT count(*), sum(part) FROM t WHERE "
                + PROBES
                    .get(round % PROBES.size())
                    .replace("@", OPERATORS.get(random.nextInt(OPERATORS.size())))
                    .replace("#", "" + (FILES * random.nextInt(6) + random.nextInt(4)));
        assertThat(Sql.cells(pruned, query)).as(query).isEqualTo(Sql.cells(whole, query));
      }
      Sql.run(pruned, "SHUTDOWN");
    }
  }
}
