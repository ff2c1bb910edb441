package dev.anabranch.sqllogic.nessie;

import static dev.anabranch.sqllogic.nessie.OtherEngine.ID_AND_NAME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.s3.S3Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;

/** The driver and Iceberg's own Nessie catalog read and write each other's tables. */
class SharedTablesTest extends OnNessie {
  private void createNamespace(String... levels) {
    other.catalog("main").createNamespace(Namespace.of(levels));
  }

  private String contentId(String... key) throws Exception {
    return nessie
        .api()
        .getContent()
        .refName("main")
        .getSingle(ContentKey.of(key))
        .getContent()
        .getId();
  }

  @Test
  void theyReadOurTablesOnEveryRef() throws Exception {
    assertThat(other.keys("main")).isEmpty();
    run(
        """
        CREATE SCHEMA "shop.eu";
        CREATE TABLE "shop.eu".t (id INT PRIMARY KEY, name TEXT) PARTITION BY (bucket(2, id));
        INSERT INTO "shop.eu".t VALUES (1, 'a'), (2, 'b'), (3, 'c');
        CREATE TAG v1;
        CREATE BRANCH team/dev;
        CREATE TABLE blank (x INT);
        USE BRANCH team/dev;
        BEGIN;
        DELETE FROM "shop.eu".t WHERE id = 2;
        ALTER TABLE "shop.eu".t ADD COLUMN n INT;
        UPDATE "shop.eu".t SET n = 7 WHERE id = 3;
        COMMIT MESSAGE 'Tidy up'
        """);
    assertThat(other.keys("main"))
        .containsExactly("public", "public.blank", "shop", "shop.eu", "shop.eu.t");
    assertThat(other.rows("main", "public.blank")).isEmpty();
    assertThat(other.rows("v1", "shop.eu.t")).containsExactly("1|a", "2|b", "3|c");
    assertThat(other.rows("team/dev", "shop.eu.t")).containsExactly("1|a|null", "3|c|7");
    CommitMeta last =
        nessie
            .api()
            .getCommitLog()
            .refName("team/dev")
            .get()
            .getLogEntries()
            .get(0)
            .getCommitMeta();
    assertThat(rows("SHOW BRANCHES")).hasSize(2).contains("Branch|team/dev|" + last.getHash());
    assertThat(last.getAuthor() + ": " + last.getMessage()).isEqualTo("tester: Tidy up");
    assertThat(nessie.api().getAllReferences().stream()).hasSize(3);
  }

  @Test
  void weReadTheirTablesNamespacesAndHistory() throws Exception {
    createNamespace("a");
    createNamespace("a", "b");
    createNamespace("x.y");
    other.create("main", "at_root", 1, "root");
    other.create("main", "a.b.nested", 2, "nested");
    other.append("main", "a.b.nested", 3, "later");
    assertThat(relations()).containsExactly("a.b|nested", "public|at_root");
    assertThat(rows("SELECT * FROM at_root")).containsExactly("1|root");
    assertThat(rows("SELECT id FROM \"a.b\".nested")).containsExactly("2", "3");
    assertThat(rows("SELECT id FROM \"a.b\".nested AT REF main~1")).containsExactly("2");
    assertThat(rows("SELECT count(*) FROM sys.log WHERE authorName = 'other'"))
        .containsExactly("8");
    run("CREATE TABLE \".x*.y\".t (id INT); CHECK CATALOG");
    assertThat(other.catalog("main").listTables(Namespace.of("x.y"))).hasSize(1);

    other.catalog("main").dropTable(TableIdentifier.parse("a.b.nested"), false);
    other.catalog("main").dropNamespace(Namespace.of("a", "b"));
    assertThat(rows("SHOW SCHEMAS").toString()).doesNotContain("a.b").contains("public");
    assertFails("42P01", "nested", "SELECT * FROM a.nested");
  }

  @Test
  void weWriteToTheirTablesUnderTheirKeysAndLeaveTheirFilesAlone() throws Exception {
    other.create("main", "t", 1, "a").updateSchema().setIdentifierFields("id").commit();
    other.append("main", "t", 2, "b");
    String id = contentId("t");
    List<String> before = theirFiles();
    assertFails("23505", "1", "INSERT INTO t VALUES (1, 'again')");
    run("UPDATE t SET name = 'B' WHERE id = 2; INSERT INTO t VALUES (3, 'c'); OPTIMIZE TABLE t");
    assertThat(theirFiles()).isEqualTo(before);
    assertThat(other.keys("main")).containsExactly("t");
    assertThat(contentId("t")).isEqualTo(id);
    assertThat(other.table("main", "t").properties()).containsEntry("gc.enabled", "false");
    other.append("main", "t", 4, "d");
    assertThat(rows("SELECT * FROM t"))
        .containsExactly("1|a", "2|B", "3|c", "4|d")
        .isEqualTo(other.rows("main", "t"));
  }

  private List<String> theirFiles() throws Exception {
    try (Stream<Path> files = Files.walk(other.warehouse())) {
      return files.map(file -> file + " " + file.toFile().lastModified()).sorted().toList();
    }
  }

  @Test
  void theirTableOfTheFirstFormatIsReadAndNotWritten() throws Exception {
    other
        .catalog("main")
        .createTable(
            TableIdentifier.of("t"),
            ID_AND_NAME,
            PartitionSpec.unpartitioned(),
            Map.of("format-version", "1"));
    other.append("main", "t", 1, "a");
    assertFails("0A000", "format", "INSERT INTO t VALUES (2, 'b')");
    assertFails("0A000", "format", "UPDATE t SET name = 'b'");
    assertThat(rows("SELECT * FROM t")).containsExactly("1|a").isEqualTo(other.rows("main", "t"));
  }

  @Test
  void ourRulesAndViewsOutlastTheirWritesAndRenames() throws Exception {
    run(
        """
        CREATE TABLE t (id INT PRIMARY KEY CHECK (id > 0), name VARCHAR(3) DEFAULT 'x', gone INT UNIQUE);
        CREATE VIEW v AS SELECT count(*) FROM t
        """);
    other.table("main", "public.t").updateSchema().deleteColumn("gone").commit();
    other.append("main", "public.t", 1, "a");
    assertThat(rows("SELECT * FROM v")).containsExactly("1");
    other
        .catalog("main")
        .renameTable(TableIdentifier.parse("public.t"), TableIdentifier.parse("public.u"));
    assertFails("23514", "", "INSERT INTO u VALUES (0, 'a')");
    assertFails("22001", "", "INSERT INTO u VALUES (2, 'long')");
    run("INSERT INTO u (id) VALUES (2); ALTER TABLE u ADD COLUMN gone INT");
    assertThat(other.rows("main", "public.u")).containsExactly("1|a|null", "2|x|null");
  }

  @Test
  void aColumnThatWeAddNeverTakesTheIdOfOneThatTheyDropped() throws Exception {
    run("CREATE TABLE t (id INT); ALTER TABLE t ADD COLUMN a TEXT");
    other
        .table("main", "public.t")
        .updateSchema()
        .addColumn("secret", Types.StringType.get())
        .commit();
    other.append("main", "public.t", 1, "a", "hidden");
    other.table("main", "public.t").updateSchema().deleteColumn("secret").commit();
    run("ALTER TABLE t ADD COLUMN b TEXT");
    assertThat(rows("SELECT * FROM t")).containsExactly("1|a|null");
  }

  @Test
  void renamesKeepNessiesIdAndMayTradeNames() throws Exception {
    run("CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS SELECT 2 AS n");
    String id = contentId("public", "a");
    run("ALTER TABLE a RENAME TO c");
    assertThat(contentId("public", "c")).isEqualTo(id);
    run(
        """
        BEGIN;
        ALTER TABLE b RENAME TO spare; ALTER TABLE c RENAME TO b; ALTER TABLE spare RENAME TO c;
        COMMIT;
        BEGIN; ALTER TABLE c RENAME TO "D"; CREATE TABLE c AS SELECT 3 AS n; COMMIT;
        CREATE OR REPLACE TABLE b AS SELECT n + 10 AS n FROM b
        """);
    assertThat(other.keys("main")).containsExactly("public", "public.D", "public.b", "public.c");
    assertThat(other.rows("main", "public.b")).containsExactly("11");
    assertThat(other.rows("main", "public.c")).containsExactly("3");
    assertThat(other.rows("main", "public.D")).containsExactly("2");
  }

  @Test
  void tablesWhoseNamesClashInSqlAreAllThereAndKeptApart() throws Exception {
    run("CREATE TABLE t (id INT NOT NULL, name TEXT); INSERT INTO t VALUES (1, 'ours')");
    other.create("main", "t", 2, "root");
    other.create("main", "public.T", 3, "upper");
    String root = "\"t~" + contentId("t").substring(0, 8) + "\"";
    String upper = "\"T~" + contentId("public", "T").substring(0, 8) + "\"";
    assertThat(rows("SELECT name FROM t")).containsExactly("ours");
    run("CREATE BRANCH b; UPDATE %s AT BRANCH b SET id = 20; MERGE BRANCH b".formatted(root));
    run("UPDATE %s SET id = 30; UPDATE t SET id = 10".formatted(upper));
    assertThat(other.rows("main", "public.t")).containsExactly("10|ours");
    assertThat(other.rows("main", "t")).containsExactly("20|root");
    assertThat(other.rows("main", "public.T")).containsExactly("30|upper");
  }

  @Test
  void whatWeCannotSeeIsNeverOverwritten() throws Exception {
    createNamespace("s");
    createNamespace("s", "inner");
    other
        .catalog("main")
        .buildView(TableIdentifier.parse("s.v"))
        .withSchema(ID_AND_NAME)
        .withDefaultNamespace(Namespace.of("s"))
        .withQuery("trino", "SELECT 1, 'a'")
        .create();
    String head = other.branch("main").getHash();
    assertFails("42710", "ICEBERG_VIEW", "CREATE TABLE s.v (id INT)");
    assertFails("42710", "NAMESPACE", "CREATE TABLE s.\"inner\" (id INT)");
    assertFails("2BP01", "Nessie", "DROP SCHEMA s");
    assertThat(other.branch("main").getHash()).isEqualTo(head);
  }

  @Test
  void aTableWhoseFilesCannotBeReadSpoilsNoOther() throws Exception {
    Table broken = other.create("main", "broken", 1, "a");
    other.create("main", "sound", 2, "b");
    Files.move(Path.of(broken.location().replace("file:", "")), folder.resolve("elsewhere"));
    run(
        "INSERT INTO sound VALUES (3, 'c'); CREATE BRANCH b; DELETE FROM sound AT BRANCH b WHERE id = 2");
    run("MERGE BRANCH b");
    assertThat(rows("SELECT id FROM sound")).containsExactly("3");
    assertThat(relations()).containsExactly("public|broken", "public|sound");
    assertFails("58P01", "metadata.json", "SELECT * FROM broken");
    run("DROP TABLE broken");
  }

  @Test
  void aWarehouseOnS3SharesTablesButNotViewsWithOneOnDisk() throws Exception {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2); CREATE VIEW v AS SELECT 1");
    try (S3Server s3 = new S3Server()) {
      Properties properties = new Properties();
      properties.putAll(s3.properties());
      properties.put("nessie.uri", nessie.uri());
      try (Connection onS3 =
              DriverManager.getConnection("jdbc:anabranch:" + s3.newLocation(), properties);
          Connection onDisk =
              DriverManager.getConnection("jdbc:anabranch:" + folder.resolve("lake"), properties);
          Statement statement = onS3.createStatement()) {
        statement.execute("UPDATE t SET id = 3 WHERE id = 2");
        assertThat(rows(onS3, "SHOW VIEWS")).isEmpty();
        assertThat(rows(onDisk, "SELECT id FROM t, v")).containsExactly("1", "3");
      }
    }
  }

  @Test
  void thousandsOfTheirTablesAreListedWithoutReadingOne() throws Exception {
    int count = Integer.getInteger("tables", 2000);
    var commit =
        nessie
            .api()
            .commitMultipleOperations()
            .branch(other.branch("main"))
            .commitMeta(CommitMeta.fromMessage("Many"));
    for (int i = 0; i < count; i++) {
      String absent = folder.resolve("absent/" + i + ".metadata.json").toString();
      commit.operation(
          Operation.Put.of(ContentKey.of("t" + i), IcebergTable.of(absent, -1, 0, 0, 0)));
    }
    commit.commit();
    run("CREATE TABLE ours AS SELECT 1 AS n");
    assertThat(relations()).hasSize(count + 1);
  }

  @Test
  void whatNessieCannotKeepIsRefusedByName() {
    assertFails("0A000", "Nessie", "VACUUM CATALOG");
    assertFails("0A000", "Nessie", "SELECT * FROM sys.reflog");
    for (String name : List.of("größe", "1st", "a..b", "a/", "head", "deadbeef", "a b")) {
      assertFails("42602", "Nessie", "CREATE BRANCH \"" + name + "\"");
    }
    assertFails("42602", "Nessie", "CREATE SCHEMA \"a..b\"");
    assertFails("42602", "Nessie", "CREATE TABLE \"a\tb\" (id INT)");
  }
}
