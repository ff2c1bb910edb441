package dev.anabranch.sqllogic.lakehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.anabranch.storage.commit.Hash;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds for every attached catalog. In its SQL, {@code $} is a fresh schema there. */
abstract class AttachedCatalogContract {
  @TempDir Path folder;
  Db db;
  final String schema = "s" + UUID.randomUUID().toString().replace("-", "");

  abstract String catalog();

  abstract String uri();

  Db connect(String... more) throws SQLException {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                catalog() + ".uri",
                uri(),
                catalog() + ".writable",
                "true",
                catalog() + ".timeout",
                "300"));
    for (String setting : more) {
      String[] parts = setting.split("=", 2);
      settings.put(parts[0], parts[1]);
    }
    return Db.open("mem:" + schema, settings).naming(catalog() + "." + schema);
  }

  @BeforeEach
  void createTable() throws SQLException {
    db = connect();
    db.run(
        """
        CREATE SCHEMA $;
        CREATE TABLE $.t (id INT PRIMARY KEY, name VARCHAR(10), dt DATE) PARTITIONED BY (dt)
          STORED AS ICEBERG LOCATION '%s';
        INSERT INTO $.t VALUES (1, 'a', DATE '2024-01-01'), (2, 'b', DATE '2024-01-02')"""
            .formatted(folder));
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @Test
  void rowsAndColumnsChange() throws SQLException {
    db.run(
        """
        UPDATE $.t SET name = 'c' WHERE id = 1;
        ALTER TABLE $.t ADD COLUMN tags VARCHAR ARRAY;
        ALTER TABLE $.t RENAME COLUMN name TO label;
        ALTER TABLE $.t ADD PARTITION FIELD bucket(2, id);
        MERGE INTO $.t t USING (VALUES 2, 3) s (id) ON t.id = s.id
          WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id, label) VALUES (s.id, 'new');
        OPTIMIZE TABLE $.t""");
    assertThat(db.lines("SELECT id, label, dt, tags FROM $.t ORDER BY id"))
        .containsExactly("1|c|2024-01-01|NULL", "3|new|NULL|NULL");
    db.refuses("INSERT INTO $.t (id) VALUES (1)", "23505");
    String first =
        db.value("SELECT snapshot_id FROM TABLE(table_history('$.t')) WHERE parent_id IS NULL");
    assertThat(db.lines("SELECT * FROM $.t AT SNAPSHOT '%s' ORDER BY id".formatted(first)))
        .containsExactly("1|a|2024-01-01", "2|b|2024-01-02");
    db.run("ALTER TABLE $.t SET TBLPROPERTIES ('gc.enabled' = 'true'); TRUNCATE TABLE $.t");
    assertThat(db.lines("SELECT * FROM $.t")).isEmpty();
    assertThat(db.lines("SHOW LOG")).hasSize(1);
  }

  @Test
  void aBatchIsOneSnapshot() throws SQLException {
    String sql = "UPDATE %s.%s.t SET id = id + 10 WHERE id >= ?".formatted(catalog(), schema);
    try (PreparedStatement update = db.connection().prepareStatement(sql)) {
      for (int lowest : new int[] {2, 1, 50, 12}) {
        update.setInt(1, lowest);
        update.addBatch();
      }
      assertThat(update.executeBatch()).containsExactly(1, 2, 0, 1);
    }
    assertThat(db.lines("SELECT id, name FROM $.t ORDER BY id")).containsExactly("11|a", "32|b");
    assertThat(db.value("SELECT count(*) FROM TABLE(table_history('$.t'))")).isEqualTo("2");
  }

  @Test
  void anyNumberAreAttachedUnderNamesOfTheirOwn() throws SQLException {
    try (Db both =
        connect(
            "catalog.Prod.type=" + catalog(),
            "catalog.prod.uri=" + uri(),
            "catalog.staging.type=" + catalog(),
            "catalog.staging.uri=" + uri(),
            "catalog.staging.timeout=300",
            "catalog.staging.writable=true")) {
      both.run(
          "INSERT INTO staging.%1$s.t SELECT id + 2, name, dt FROM PROD.%1$s.t".formatted(schema));
      assertThat(both.value("SELECT count(*) FROM prod.%s.t JOIN $.t USING (id)".formatted(schema)))
          .isEqualTo("4");
      both.refuses(
          "DELETE FROM prod.%s.t".formatted(schema), "25006", "catalog.prod.writable=true");
      both.refuses("SELECT * FROM prod.%s.t AT BRANCH main".formatted(schema), "0A000", "'prod'");
      both.refuses("ALTER TABLE $.t RENAME TO staging.%s.u".formatted(schema), "0A000");
      assertThat(Db.lines(both.connection().getMetaData().getCatalogs()))
          .contains("lake", "prod", "staging", catalog());
      both.run("BEGIN; DELETE FROM staging.%s.t".formatted(schema));
      both.refuses("DELETE FROM $.t", "25000", "catalog 'staging'");
      both.run("ROLLBACK");
    }
  }

  @Test
  void tablesAreCreatedRenamedAndDropped() throws Exception {
    db.run(
        """
        CREATE TABLE $.copy PARTITION BY (month(dt)) SORTED BY (id DESC) AS SELECT * FROM $.t;
        CREATE TABLE IF NOT EXISTS $.copy (v INT);
        ALTER TABLE $.copy RENAME TO moved""");
    assertThat(db.lines("SHOW TABLES IN $")).containsExactly(schema + "|moved", schema + "|t");
    assertThat(db.value("SELECT sum(id) FROM $.MOVED")).isEqualTo("3");
    db.refuses("SELECT * FROM $.movd", "42P01", "Did you mean 'moved'", "catalog '" + catalog());
    db.refuses("CREATE TABLE $.t (v INT)", "42P07");
    db.refuses("DROP SCHEMA $", "2BP01");
    Map<Path, Hash> files = Folders.contents(folder);
    db.run("DROP TABLE $.t; DROP TABLE $.moved; DROP TABLE IF EXISTS $.t; DROP SCHEMA $");
    assertThat(Folders.contents(folder)).isEqualTo(files);
    db.refuses("SELECT * FROM $.t", "42704", schema);
  }

  @Test
  void queriesJoinAcrossCatalogsAndSeeEachCommit() throws SQLException {
    db.run(
        """
        CREATE TABLE sales AS SELECT id, id * 10 AS amount FROM $.t;
        CREATE VIEW named AS SELECT name, amount FROM sales JOIN $.t USING (id)""");
    try (PreparedStatement query = db.connection().prepareStatement("SELECT max(name) FROM named");
        Db other = connect()) {
      for (String name : List.of("x", "y", "z")) {
        other.run("UPDATE $.t SET name = '%s' WHERE id = 2".formatted(name));
        assertThat(Db.lines(query.executeQuery())).containsExactly(name);
      }
    }
  }

  @Test
  void aRegisteredTableGoesItsOwnWay() throws Exception {
    Map<Path, Hash> files = Folders.contents(folder);
    db.run(
        "REGISTER TABLE t FROM $.t; DELETE FROM t WHERE id = 1; OPTIMIZE TABLE t; VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(Folders.contents(folder)).isEqualTo(files);
    db.run("INSERT INTO $.t (id) VALUES (3)");
    assertThat(db.lines("SELECT id FROM t")).containsExactly("2");
    assertThat(db.value("SELECT count(*) FROM $.t")).isEqualTo("3");
  }

  @Test
  void clientsFindItInTheMetadata() throws SQLException {
    DatabaseMetaData metadata = db.connection().getMetaData();
    assertThat(Db.lines(metadata.getCatalogs())).contains(catalog());
    assertThat(Db.lines(metadata.getSchemas(catalog(), schema)))
        .containsExactly(schema + "|" + catalog());
    assertThat(Db.lines(metadata.getColumns(catalog(), schema, "t", "%"))).hasSize(3);
    assertThat(Db.lines(metadata.getPrimaryKeys(catalog(), schema, "t")))
        .containsExactly(catalog() + "|" + schema + "|t|id|1|t_pkey");
    assertThat(db.lines("DESCRIBE $.t")).contains("name|VARCHAR|YES|NULL|NULL|NULL");
    assertThat(
            db.lines(
                "SELECT table_name FROM %s.information_schema.tables WHERE table_schema = '%s'"
                    .formatted(catalog(), schema)))
        .containsExactly("t");
    try (PreparedStatement query =
        db.connection().prepareStatement("SELECT id FROM " + db.name() + ".t")) {
      assertThat(query.getMetaData().getCatalogName(1)).isEqualTo(catalog());
    }
  }

  @Test
  void itIsReadOnlyUnlessAsked() throws Exception {
    Map<Path, Hash> files = Folders.contents(folder);
    for (String setting : List.of(catalog() + ".writable=false", "read_only=true", "sandbox=s")) {
      try (Db reader = connect(setting)) {
        assertThat(reader.value("SELECT count(*) FROM $.t")).isEqualTo("2");
        for (String write :
            List.of(
                "DELETE FROM $.t",
                "DROP TABLE $.t",
                "CREATE TABLE $.u (v INT)",
                "DROP SCHEMA $",
                "OPTIMIZE TABLE $.t")) {
          reader.refuses(write, "25006");
        }
      }
    }
    assertThat(Folders.contents(folder)).isEqualTo(files);
  }

  @Test
  void aDeclaredTypeIsStoredPlainlyOrRefusedByName() throws Exception {
    db.run("CREATE TYPE lake.public.mood AS ENUM ('sad')");
    db.run("CREATE DOMAIN lake.public.age AS INT");
    for (String type :
        List.of(
            "JSONB",
            "INTERVAL",
            "TIMESTAMP(3)",
            "TIME(0)",
            "BIT(2)",
            "INET",
            "TIMETZ",
            "public.mood")) {
      for (String sql :
          List.of(
              "CREATE TABLE $.u (v %s)",
              "CREATE TABLE $.u (v ARRAY<%s>)",
              "CREATE TABLE $.u AS SELECT CAST(NULL AS %s) AS v",
              "ALTER TABLE $.t ADD COLUMN v %s")) {
        assertThatThrownBy(() -> db.run(sql.formatted(type)))
            .as(sql)
            .hasMessageContaining("cannot have a column of the type " + type);
      }
    }
    db.refuses("CREATE TABLE $.u (v age)", "0A000");
    db.run("CREATE TABLE $.u (a SMALLINT, b CHAR(2), c NUMERIC, d JSON, e TIMESTAMP(6))");
    db.run("INSERT INTO $.u VALUES (70000, 'abc', 1.5, '[1]', '2024-01-01')");
    assertThat(db.lines("SELECT a, b, c, d FROM $.u")).containsExactly("70000|abc|1.500000000|[1]");
  }

  @Test
  void whatItCannotKeepIsRefusedAndLeavesNoFile(@TempDir Path other) throws Exception {
    Map<Path, Hash> files = Folders.contents(folder);
    Path csv = Files.writeString(other.resolve("t.csv"), "id\n9\n");
    for (String sql :
        List.of(
            "CREATE VIEW $.v AS SELECT 1 AS one",
            "CREATE TABLE $.u (v INT UNIQUE)",
            "CREATE TABLE $.u (v INT DEFAULT 1)",
            "CREATE TABLE $.u (v INT GENERATED BY DEFAULT AS IDENTITY)",
            "CREATE OR REPLACE TABLE $.t (v INT)",
            "ALTER TABLE $.t ADD COLUMN v INT DEFAULT 1",
            "CREATE INDEX i ON $.t (name)",
            "COPY INTO $.t FROM '" + csv + "'",
            "SELECT * FROM $.t AT BRANCH main",
            "ROLLBACK TABLE $.t TO BRANCH main",
            "REGISTER TABLE $.u FROM $.t",
            "ALTER TABLE $.t RENAME TO lake.public.t",
            "CREATE BRANCH b IN " + catalog(),
            "CREATE CHECK " + catalog() + ".c AS SELECT 1")) {
      db.refuses(sql, "0A000");
    }
    try (Db confined = connect("external_access=false")) {
      confined.refuses("CREATE TABLE $.u (v INT) LOCATION '%s'".formatted(other), "42501");
    }
    assertThat(db.lines("SHOW TABLES IN $")).hasSize(1);
    assertThat(Folders.contents(folder)).isEqualTo(files);
  }

  @Test
  void aTransactionChangesOneTableAtOnceOrNotAtAll() throws Exception {
    Map<Path, Hash> files = Folders.contents(folder);
    db.run("BEGIN; DELETE FROM $.t WHERE id = 1; INSERT INTO $.t (id) VALUES (3); ROLLBACK");
    assertThat(Folders.contents(folder)).isEqualTo(files);
    try (Db other = connect()) {
      db.run(
          "BEGIN; INSERT INTO $.t (id) VALUES (3); SAVEPOINT s; DELETE FROM $.t; ROLLBACK TO SAVEPOINT s; UPDATE $.t SET id = id + 10");
      db.refuses("CREATE TABLE $.u (v INT)", "0A000", "one table");
      db.refuses("CREATE TABLE u (v INT)", "25000", catalog());
      assertThat(db.value("SELECT sum(id) FROM $.t")).isEqualTo("36");
      assertThat(other.value("SELECT sum(id) FROM $.t")).isEqualTo("3");
      db.run("COMMIT");
      assertThat(other.value("SELECT sum(id) FROM $.t")).isEqualTo("36");
    }
  }

  @Test
  void theLaterWriterLosesAndTakesItsFilesBack() throws Exception {
    try (Db other = connect()) {
      db.run("BEGIN; SELECT * FROM $.t");
      other.run("DELETE FROM $.t WHERE id = 1");
      Map<Path, Hash> files = Folders.contents(folder);
      db.run("UPDATE $.t SET name = 'late'");
      db.refuses("COMMIT", "40001", uri());
      assertThat(Folders.contents(folder)).isEqualTo(files);
      assertThat(db.lines("SELECT name FROM $.t")).containsExactly("b");
    }
  }

  @Test
  void autoCommitWritersRetryAndLoseNoUpdate() throws Exception {
    Callable<Void> writer =
        () -> {
          try (Db own = connect()) {
            for (int i = 0; i < 4; i++) {
              own.run("UPDATE $.t SET name = name || '+' WHERE id = 1");
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> done : threads.invokeAll(List.of(writer, writer, writer))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(db.lines("SELECT name FROM $.t WHERE id = 1")).containsExactly("a" + "+".repeat(12));
  }

  @Test
  void aServerThatIsDownOrSilentIsNamedAndTheWarehouseStillWorks() throws Exception {
    String address;
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      address = uri().replaceFirst("\\d+$", "" + silent.getLocalPort());
      try (Db slow = connect(catalog() + ".uri=" + address, catalog() + ".timeout=1")) {
        slow.refuses("SELECT * FROM $.t", "58030", address);
      }
      try (Db patient = connect(catalog() + ".uri=" + address);
          Statement statement = patient.connection().createStatement()) {
        statement.setQueryTimeout(1);
        assertThat(
                assertThrows(
                        SQLException.class, () -> statement.execute("SHOW SCHEMAS IN " + catalog()))
                    .getSQLState())
            .isEqualTo("57014");
      }
    }
    try (Db down = connect(catalog() + ".uri=" + address)) {
      down.refuses("INSERT INTO $.t (id) VALUES (3)", "58030", address, "refused");
      down.run("CREATE TABLE own (v INT)");
    }
  }
}
