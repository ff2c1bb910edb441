package dev.anabranch.sqllogic.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The outside table is another warehouse's here; {@link SparkTablesTest} registers Spark's. */
class RegisterTableTest {
  @TempDir Path outside;
  @TempDir Path warehouse;
  private Path metadata;
  private Db db;

  @BeforeEach
  void createOutsideTable() throws SQLException, IOException {
    try (Db owner = Db.open(outside)) {
      owner.run(
          """
          CREATE TABLE t (id INT PRIMARY KEY, old INT, part VARCHAR, v INT) PARTITION BY (part);
          INSERT INTO t VALUES (1, 7, 'a', 10), (2, 7, 'a', 20), (3, 7, 'b', 30), (4, 7, 'b', 40);
          ALTER TABLE t DROP COLUMN old;
          DELETE FROM t WHERE id = 4""");
    }
    metadata = Folders.newestMetadata(outside);
    db = Db.open(warehouse);
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @Test
  void itCopiesNoDataAndWarnsOfTheOwner() throws Exception {
    try (PreparedStatement register = db.connection().prepareStatement("REGISTER TABLE t FROM ?")) {
      register.setString(1, Path.of("").toAbsolutePath().relativize(metadata).toString());
      register.execute();
      assertThat(register.getWarnings().getMessage()).contains("owner", outside.toString());
    }
    assertThat(db.lines("SELECT * FROM t ORDER BY id"))
        .containsExactly("1|a|10", "2|a|20", "3|b|30");
    assertThat(Folders.files(warehouse.resolve("tables")))
        .singleElement()
        .asString()
        .endsWith(".metadata.json");
    assertThat(db.lines("SELECT * FROM TABLE(table_history('t'))")).hasSize(1);
    db.refuses("INSERT INTO t VALUES (1, 'c', 0)", "23505", "t_pkey");
    db.run("ALTER TABLE t ADD COLUMN old INT");
    assertThat(db.value("SELECT count(old) FROM t")).isEqualTo("0");
  }

  @Test
  void nothingChangesOrDeletesItsFiles() throws Exception {
    Map<Path, Hash> before = Folders.contents(outside);
    db.run(
        """
        REGISTER TABLE t FROM '%s';
        CREATE TAG registered;
        CREATE BRANCH b;
        UPDATE t AT BRANCH b SET v = 11 WHERE id = 1;
        DELETE FROM t WHERE id = 3;
        INSERT INTO t VALUES (5, 'a', 50);
        MERGE BRANCH b;
        OPTIMIZE TABLE t;
        VACUUM CATALOG RETAIN 0 SECONDS;
        CHECK CATALOG"""
            .formatted(metadata));
    assertThat(db.lines("SELECT * FROM t ORDER BY id"))
        .containsExactly("1|a|11", "2|a|20", "5|a|50");
    assertThat(db.value("SELECT sum(v) FROM t AT TAG registered")).isEqualTo("60");
    db.run("DROP TABLE t; DROP BRANCH b; DROP TAG registered; VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(Folders.contents(outside)).isEqualTo(before);
  }

  @Test
  void aFileThatTheOwnerDeletedIsNamed() throws Exception {
    db.run("REGISTER TABLE t FROM '%s'".formatted(metadata));
    Path file = Path.of(db.value("SELECT file_path FROM TABLE(table_files('t'))"));
    Files.delete(file);
    db.refuses("CHECK CATALOG", "58P01", file.toString());
  }

  @Test
  void whatIsNotAnOutsideTableIsRefused() throws Exception {
    String register = "REGISTER TABLE r FROM '%s'";
    Path text = Files.writeString(outside.resolve("x.metadata.json"), "hush");
    assertThat(db.refuses(register.formatted(text), "58001", text.toString()))
        .hasMessageNotContaining("hush");
    db.refuses(
        register.formatted(outside.resolve("no.metadata.json")), "58P01", "no.metadata.json");
    db.refuses(register.formatted(outside), "22023", "metadata folder");
    db.refuses(register.formatted("mem:x/a.metadata.json"), "22023", "absolute path");
    db.run("CREATE TABLE own (v INT)");
    db.refuses(register.formatted(Folders.newestMetadata(warehouse)), "0A000", "this warehouse");
    db.refuses("REGISTER TABLE r FROM own", "0A000", "this warehouse");
    db.refuses("REGISTER TABLE own FROM '%s'".formatted(metadata), "42P07", "own");
    db.run("REGISTER TABLE IF NOT EXISTS own FROM '%s'".formatted(metadata));
    try (Db confined = Db.open(warehouse, Map.of("external_access", "false"))) {
      confined.refuses(register.formatted(metadata), "42501", "external_access");
    }
    assertThat(db.lines("SHOW TABLES")).containsExactly("public|own");
  }
}
