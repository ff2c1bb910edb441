package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every version opens the warehouse of format 1 that {@link FormatFixture} wrote, and works on. */
class ReleasedFormatTest {
  private static final Path FORMAT_1 = Path.of("src/test/warehouses/format-1");

  private Client client;

  @BeforeEach
  void openACopy(@TempDir Path folder) throws IOException, SQLException {
    client = new Client(Folders.copy(FORMAT_1, folder).toString(), Map.of("time_zone", "UTC"));
  }

  @AfterEach
  void close() throws SQLException {
    client.close();
  }

  private void assertRows(String query, String... rows) throws SQLException {
    assertThat(client.run(query)).as(query).containsExactlyInAnyOrder(rows);
  }

  @Test
  void holdsItsRowsAtEveryRef() throws SQLException {
    assertRows("SELECT refName FROM sys.refs", "main", "merged", "open", "first");
    assertRows("SELECT * FROM field.birds", "1|heron|2025-01-01|5", "2|stilt|2025-01-01|6");
    assertRows("SELECT name, scrap FROM field.birds AT TAG first", "heron|7", "stilt|7", "coot|7");
    assertRows("SELECT name, ring FROM field.birds AT BRANCH open", "heron|null", "stilt|red");
    assertRows("SELECT n FROM notes", "1", "2", "3", "50");
    assertRows("SELECT n FROM notes AT BRANCH merged", "1", "2", "3", "50", "60");
    assertRows("SELECT * FROM v34", "34");
    assertRows(
        "SELECT a, b, c, d, e, f, g = '2025-01-02 03:04:05+00', h, i = X'08' FROM kinds",
        "true|1.5|2.25|3.50|04:05:06|2025-01-02 03:04:05.000006|true"
            + "|00000000-0000-0000-0000-000000000007|true");
    assertRows("SELECT j[1], j[2], k['k'], t.l.y, m FROM kinds t", "9|null|10|é|{\"m\":12}");
    assertThat(client.run("CHECK CATALOG").get(0)).contains("All is sound");
  }

  @Test
  void remembersItsHistoryAndItsLoads() throws SQLException {
    assertRows("SELECT DISTINCT authorName FROM sys.log", "fixture");
    assertRows("SELECT count(*) FROM sys.loads", "34");
    assertThat(client.run("SHOW PIPES")).singleElement().asString().startsWith("incoming");
    assertRows("SELECT n FROM field.birds AT COMMIT main~1", "5", "2");
    client.assertFails("SELECT * FROM field.birds AT COMMIT main~4", "VC003");
  }

  @Test
  void itsRowsHaveAHistory() throws SQLException {
    assertRows("SELECT n, authorName FROM table_blame('field.birds')", "5|null", "6|fixture");
    assertRows("SELECT from_n, to_n FROM table_changes('field.birds', 'main~1')", "2|6");
    assertRows(
        "SELECT count(to_n) - count(from_n) FROM table_changes('notes') AT BRANCH merged", "5");
  }

  @Test
  void keepsItsRules() throws SQLException {
    String insert = "INSERT INTO field.birds (name, n) VALUES ";
    client.assertFails(insert + "('heron', 1)", "23505");
    client.assertFails(insert + "(NULL, 1)", "23502");
    client.assertFails(insert + "('ibis', 0)", "23514");
    client.assertFails(insert + "('black-winged stilt', 1)", "22001");
    client.run(insert + "('ibis', 101)");
    assertRows("SELECT id > 3, seen FROM field.birds WHERE name = 'ibis'", "true|2025-01-01");
    client.assertFails("MERGE BRANCH open", "VC002", "few");
  }

  @Test
  void itsForeignKeyIsNotValid() throws SQLException {
    assertRows(
        "SELECT enforced, is_validated FROM information_schema.table_constraints WHERE constraint_type = 'FOREIGN KEY'",
        "YES|NO");
    client.assertFails("INSERT INTO notes VALUES (7, 99)", "23503");
    client.run("ALTER TABLE field.birds RENAME TO waders; UPDATE notes SET n = n + 100");
    client.assertFails("DELETE FROM field.waders WHERE id = 1", "23503");
    client.assertFails("DROP TABLE field.waders", "2BP01");
  }

  @Test
  void mergesAndVacuumsOn() throws SQLException {
    client.run("ALTER TABLE field.birds ADD COLUMN site VARCHAR DEFAULT 'weir'");
    client.run("MERGE BRANCH open; OPTIMIZE TABLE field.birds; VACUUM CATALOG RETAIN 0 SECONDS");
    assertRows(
        "SELECT name, n, site, ring FROM field.birds", "heron|5|weir|null", "stilt|6|weir|red");
    assertThat(client.run("CHECK CATALOG").get(0)).contains("All is sound");
  }
}
