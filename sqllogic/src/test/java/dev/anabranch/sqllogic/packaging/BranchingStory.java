package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Checks.rows;
import static dev.anabranch.sqllogic.packaging.Checks.same;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Writes on a branch and merges it, by way of most libraries that the jars relocate. */
final class BranchingStory {
  static final String BIRDS = "SELECT string_agg(bird, ',' ORDER BY seen) AS birds FROM sightings";
  static final String MERGED = "heron,pied stilt,ibis";

  private BranchingStory() {}

  static void tell(Connection connection) throws SQLException {
    try (Statement sql = connection.createStatement()) {
      sql.execute(
          """
          CREATE TABLE sightings (id INT PRIMARY KEY, bird VARCHAR, seen DATE) PARTITION BY (month(seen));
          INSERT INTO sightings VALUES (1, 'heron', DATE '2025-03-14'), (2, 'stilt', DATE '2025-03-30');
          CREATE BRANCH april;
          INSERT INTO sightings AT BRANCH april VALUES (3, 'ibis', DATE '2025-04-02')""");
      same(rows(sql.executeQuery(BIRDS), "birds"), List.of("heron,stilt"));
      same(
          rows(sql.executeQuery(BIRDS + " AT BRANCH april"), "birds"), List.of("heron,stilt,ibis"));
      sql.execute("UPDATE sightings SET bird = 'pied stilt' WHERE id = 2; MERGE BRANCH april");
      same(rows(sql.executeQuery(BIRDS), "birds"), List.of(MERGED));

      // Enough rows for worker threads, and read twice, for the cache in Arrow's memory.
      sql.execute("CREATE TABLE numbers AS SELECT * FROM generate_series(1, 200000) AS s (n)");
      for (int read = 0; read < 2; read++) {
        same(
            rows(sql.executeQuery("SELECT sum(n % 7) AS total FROM numbers"), "total"),
            List.of("599997"));
      }
    }
  }
}
