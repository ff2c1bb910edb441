package dev.anabranch.sqllogic.latency;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skipping manifests of deletes revives no row: a table answers as its unpartitioned twin does. */
class DeleteManifestsTest {
  private static final int GROUPS = 6;
  private static final int STEPS = 12;
  private static final String COLUMNS =
      "(id INT, grp INT, n INT, word VARCHAR, born DATE, d DOUBLE)";
  private static final String ROWS =
      """
      SELECT x, x % 6, nullif(x % 6 - 3, 0), (ARRAY['', 'a', NULL, 'é', '\uFFFD', '😀'])[x % 6 + 1],
        DATE '1969-12-29' + CAST(x % 6 AS INT),
        CASE WHEN x % 6 = 0 THEN CAST('NaN' AS DOUBLE) ELSE x % 6 END
      FROM generate_series(#, # + 59) AS g (x)""";
  private static final Map<Integer, String> ALTERATIONS =
      Map.of(
          4, "ALTER TABLE t ALTER COLUMN n TYPE BIGINT",
          8, "ALTER TABLE t ADD PARTITION FIELD grp");

  @ParameterizedTest
  @ValueSource(strings = {"n", "word", "day(born), bucket(4, n)", "d, truncate(2, n)"})
  void deletedRowsStayDeleted(String partitioning) throws SQLException {
    Random random = new Random(partitioning.hashCode());
    try (Connection table = DriverManager.getConnection("jdbc:anabranch:mem:");
        Connection twin = DriverManager.getConnection("jdbc:anabranch:mem:")) {
      Sql.run(table, "CREATE TABLE t " + COLUMNS + " PARTITION BY (" + partitioning + ")");
      Sql.run(twin, "CREATE TABLE t " + COLUMNS);
      for (int step = 0; step < STEPS; step++) {
        if (ALTERATIONS.containsKey(step)) {
          Sql.run(table, ALTERATIONS.get(step));
        }
        int group = random.nextInt(GROUPS);
        for (Connection connection : List.of(table, twin)) {
          if (step % 4 == 0) {
            Sql.run(connection, "INSERT INTO t " + ROWS.replace("#", "" + 60 * step));
          }
          Sql.run(connection, "CREATE TAG before_" + step);
          Sql.run(
              connection,
              "DELETE FROM t WHERE grp = %d AND id %% 60 / 6 = %d".formatted(group, step % 9));
        }
        for (String query :
            List.of(
                "SELECT id FROM t WHERE grp = " + group + " ORDER BY id",
                "SELECT id FROM t WHERE grp = " + random.nextInt(GROUPS) + " ORDER BY id",
                "SELECT from_id FROM table_diff('t', 'before_" + step + "', 'main') ORDER BY 1")) {
          assertThat(Sql.cells(table, query)).as(query).isEqualTo(Sql.cells(twin, query));
        }
      }
    }
  }
}
