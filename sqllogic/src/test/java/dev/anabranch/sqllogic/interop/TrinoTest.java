package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.sqllogic.faults.Minio;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino through {@code serve}, with a catalog for each ref. */
@Tag("servers")
class TrinoTest extends BesideEngines {
  private static final String BIRDS =
      "CREATE TABLE birds (id INT PRIMARY KEY, name VARCHAR); INSERT INTO birds VALUES (1, 'rook'), (2, 'wren'), (3, 'tit');";

  private Trino trino;
  private RestServer server;

  @BeforeEach
  void start() throws IOException {
    trino = Trino.shared();
    server = serve(new Settings(folder.resolve("lake").toString(), Map.of()));
  }

  private static RestServer serve(Settings settings) throws IOException {
    return new RestServer(
        settings, true, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), Trino.TOKEN);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void catalogs(String... refs) throws IOException {
    for (String ref : refs) {
      trino.catalog(ref, server, ref);
    }
  }

  /** Both engines find these rows. */
  private void assertBirds(String ref, String... rows) throws SQLException {
    assertThat(trino.lines("SELECT id, name FROM " + ref + ".public.birds"))
        .as(ref)
        .containsExactlyInAnyOrder(rows);
    assertThat(lake.lines("SELECT id, name FROM birds AT REF '" + ref + "'"))
        .as(ref)
        .containsExactlyInAnyOrder(rows);
  }

  private void assertRefused(String sql, String reason) {
    assertThatThrownBy(() -> trino.lines(sql)).hasMessageContaining(reason);
  }

  private static String script(String name) throws IOException {
    return Files.readString(Trino.EXAMPLE.resolve(name));
  }

  @Test
  void theExampleRuns() throws IOException, SQLException {
    lake.run(script("1-prepare.sql"));
    catalogs("main", "nightly");
    trino.lines(script("2-load.trino.sql"));
    assertThat(lake.lines("SHOW DIFF main TO nightly"))
        .containsExactly("public.meters|modified|10000|1|2", "public.usage|added|2|0|0");
    lake.run(script("3-merge.sql"));
    assertThat(trino.lines(script("4-read.trino.sql")))
        .containsExactly("1|Ada|150|50", "2|Barbara|250|50");
  }

  @Test
  void readsEachRefAndWritesABranchThatTheDriverMerges() throws IOException, SQLException {
    lake.run(BIRDS + "CREATE TAG v1; CREATE BRANCH dev; INSERT INTO birds VALUES (9, 'owl')");
    catalogs("main", "dev", "v1");
    trino.lines(
        """
        USE dev.public;
        INSERT INTO birds VALUES (4, 'jay');
        UPDATE birds SET name = 'Wren' WHERE id = 2;
        DELETE FROM birds WHERE id = 1;
        MERGE INTO birds b USING (VALUES (3, 'Tit'), (5, 'kite')) v (id, name) ON b.id = v.id
          WHEN MATCHED THEN UPDATE SET name = v.name WHEN NOT MATCHED THEN INSERT VALUES (v.id, v.name);
        ALTER TABLE birds ADD COLUMN span INT;
        CREATE SCHEMA field;
        CREATE TABLE field.seen (id INT NOT NULL, day DATE) WITH (partitioning = ARRAY['month(day)']);
        INSERT INTO field.seen VALUES (4, DATE '2024-05-01');
        """);
    assertBirds("v1", "1|rook", "2|wren", "3|tit");
    assertBirds("main", "1|rook", "2|wren", "3|tit", "9|owl");
    assertBirds("dev", "2|Wren", "3|Tit", "4|jay", "5|kite");
    assertRefused("DELETE FROM v1.public.birds", "not a branch");

    lake.run("MERGE BRANCH dev; DROP BRANCH dev; VACUUM CATALOG RETAIN 0 SECONDS");
    trino.lines("INSERT INTO main.public.birds VALUES (6, 'swift', 40)");
    assertBirds("main", "2|Wren", "3|Tit", "4|jay", "5|kite", "6|swift", "9|owl");
    assertThat(lake.lines("SELECT * FROM field.seen")).containsExactly("4|2024-05-01");
    assertSound();
  }

  @Test
  void worksOnS3() throws Exception {
    String location = "s3://lake/warehouse";
    try (Minio s3 = new Minio(folder);
        Lake remote = new Lake(location, s3.properties());
        RestServer served = serve(new Settings(location, s3.properties()))) {
      remote.run(BIRDS + "CREATE BRANCH dev; INSERT INTO birds VALUES (9, 'owl')");
      Map<String, String> keys = s3.properties();
      trino.catalog(
          "dev",
          served,
          "dev",
          Map.of(
              "fs.hadoop.enabled", "false",
              "fs.s3.enabled", "true",
              "s3.endpoint", keys.get("s3.endpoint"),
              "s3.region", keys.get("client.region"),
              "s3.path-style-access", "true",
              "s3.aws-access-key", keys.get("s3.access-key-id"),
              "s3.aws-secret-key", keys.get("s3.secret-access-key")));
      trino.lines(
          """
          USE dev.public;
          UPDATE birds SET name = 'Wren' WHERE id = 2;
          CREATE TABLE copied AS SELECT * FROM birds;
          ALTER TABLE birds EXECUTE remove_orphan_files(retention_threshold => '0s');
          """);
      remote.run("MERGE BRANCH dev");
      assertThat(
              remote.lines(
                  "SELECT b.name, c.name FROM birds b LEFT JOIN copied c USING (id) ORDER BY id"))
          .containsExactly("rook|rook", "Wren|Wren", "tit|tit", "owl|NULL");
    }
  }

  @Test
  void aCreationIsOneCommitOrNone() throws IOException, SQLException {
    lake.run(BIRDS);
    catalogs("main");
    List<String> log = lake.lines("SELECT message FROM sys.log");
    assertRefused(
        "CREATE TABLE main.public.t AS SELECT 1 / (id - 2) AS x FROM main.public.birds", "by zero");
    assertRefused(
        "CREATE TABLE main.public.t (x INT) WITH (location = '%s')"
            .formatted(folder.resolve("elsewhere")),
        "location cannot be set");
    trino.lines("CREATE OR REPLACE TABLE main.public.t AS SELECT 1 AS x");
    assertThat(lake.lines("SELECT message FROM sys.log"))
        .hasSize(log.size() + 1)
        .startsWith("CREATE TABLE public.t");
  }

  @Test
  void aMergeChecksTheKeysThatTrinoDoesNot() throws IOException, SQLException {
    lake.run(BIRDS + "CREATE BRANCH dev");
    catalogs("dev");
    trino.lines("INSERT INTO dev.public.birds VALUES (1, 'again')");
    assertThatThrownBy(() -> lake.run("MERGE BRANCH dev"))
        .hasFieldOrPropertyWithValue("SQLState", "VC001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"the driver", "Trino"})
  void maintenanceOnOneBranchLeavesTheOthersWhole(String creator) throws IOException, SQLException {
    catalogs("main");
    if (creator.equals("Trino")) {
      trino.lines(
          "CREATE TABLE main.public.birds AS SELECT * FROM (VALUES (1, 'rook'), (2, 'wren'), (3, 'tit')) v (id, name)");
    } else {
      lake.run(BIRDS);
    }
    lake.run("CREATE TAG v1; CREATE BRANCH dev; INSERT INTO birds AT BRANCH dev VALUES (4, 'jay')");
    catalogs("dev", "v1");
    trino.lines(
        """
        INSERT INTO dev.public.birds VALUES (5, 'kite');
        USE main.public;
        DELETE FROM birds WHERE id = 1;
        INSERT INTO birds VALUES (9, 'owl');
        ANALYZE birds;
        ALTER TABLE birds EXECUTE optimize;
        ALTER TABLE birds EXECUTE optimize_manifests;
        ALTER TABLE birds EXECUTE drop_extended_stats;
        """);
    Set<Path> files = files();
    String older =
        trino
            .lines("SELECT min_by(snapshot_id, committed_at) FROM main.public.\"birds$snapshots\"")
            .get(0);
    assertRefused(
        "ALTER TABLE main.public.birds EXECUTE rollback_to_snapshot(" + older + ")",
        "ROLLBACK TABLE");
    assertRefused(
        "ALTER TABLE main.public.birds EXECUTE expire_snapshots(retention_threshold => '0s')",
        "GC is disabled");
    for (String ref : List.of("main", "dev")) {
      assertThat(
              trino.lines(
                  "ALTER TABLE %s.public.birds EXECUTE remove_orphan_files(retention_threshold => '0s')"
                      .formatted(ref)))
          .contains("deleted_files_count|0");
    }
    assertBirds("main", "2|wren", "3|tit", "9|owl");
    trino.lines(
        """
        USE main.public;
        TRUNCATE TABLE birds;
        CREATE OR REPLACE TABLE birds AS SELECT 1 AS other;
        ALTER TABLE birds EXECUTE remove_orphan_files(retention_threshold => '0s');
        DROP TABLE birds;
        DROP SCHEMA public CASCADE;
        """);
    assertThat(files()).containsAll(files);
    assertBirds("dev", "1|rook", "2|wren", "3|tit", "4|jay", "5|kite");
    assertBirds("v1", "1|rook", "2|wren", "3|tit");
    assertSound();
  }

  /** Those include its statistics, and the checksums that Hadoop writes on a disk. */
  @Test
  void aVacuumDeletesTrinosFilesWithTheirCommits() throws IOException, SQLException {
    catalogs("main");
    trino.lines("CREATE TABLE main.public.t AS SELECT 1 AS x;\nINSERT INTO main.public.t VALUES 2");
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(trino.lines("SHOW STATS FOR main.public.t").get(0)).startsWith("x|NULL|2.0|");
    assertThat(files()).anyMatch(file -> file.toString().endsWith(".stats.crc"));
    lake.run("DROP TABLE t; VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(files()).isEmpty();
  }

  private Set<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("lake/tables"))) {
      return all.filter(Files::isRegularFile).collect(Collectors.toSet());
    }
  }

  /** {@code id / 2} is a whole number to Trino and the driver, and a fraction to Spark. */
  @Test
  void aViewRunsOnlyInTheEngineThatMadeIt() throws IOException, SQLException {
    String query = " AS SELECT id / 2 AS half FROM public.birds WHERE id = 3";
    lake.run(BIRDS + "CREATE VIEW ours" + query);
    catalogs("main");
    Spark spark = Spark.shared();
    spark.catalog("viewed", Map.of("type", "rest", "uri", server.url(), "token", Trino.TOKEN));
    spark.catalog("viewed_directly", lake.catalogOptions("main"));
    trino.lines("USE main.public;\nCREATE VIEW trinos" + query);
    String inSpark =
        "CREATE OR REPLACE VIEW viewed.public.sparks" + query.replace("public.", "viewed.public.");
    spark.run(inSpark.replace("/ 2", "/ 4"));
    spark.run(inSpark);

    assertThat(trino.lines("SELECT * FROM main.public.trinos")).containsExactly("1");
    for (String catalog : List.of("viewed", "viewed_directly")) {
      assertThat(spark.lines("SELECT * FROM " + catalog + ".public.sparks")).containsExactly("1.5");
      assertThatThrownBy(() -> spark.run("SELECT * FROM " + catalog + ".public.trinos"))
          .hasMessageContaining("this_view_runs_only_in_trino");
      assertThatThrownBy(() -> spark.run("SELECT * FROM " + catalog + ".public.ours"))
          .hasMessageContaining("this_view_runs_only_in_anabranch");
    }
    assertRefused("SELECT * FROM main.public.sparks", "unsupported dialect");
    assertRefused("SELECT * FROM main.public.ours", "unsupported dialect");
    assertRefused(
        "CREATE OR REPLACE VIEW main.public.sparks AS SELECT 1 AS x",
        "would lose its queries for [spark]");
    assertThat(
            trino.lines(
                "SELECT DISTINCT table_name FROM main.information_schema.columns WHERE table_schema = 'public'"))
        .containsExactlyInAnyOrder("birds", "trinos");
  }

  @Test
  void aViewReadsTheTablesOfTheRefThatItIsReadOn() throws IOException, SQLException {
    lake.run(BIRDS + "CREATE BRANCH dev");
    catalogs("main", "dev");
    trino.catalog("scratch", server, "dev");
    trino.lines(
        """
        USE scratch.public;
        CREATE VIEW unsure AS SELECT count(*) AS n FROM birds;
        USE dev.public;
        CREATE VIEW v AS SELECT 0 AS n;
        CREATE OR REPLACE VIEW v AS SELECT count(*) AS n FROM birds;
        COMMENT ON COLUMN v.n IS 'How many';
        ALTER VIEW v RENAME TO census;
        """);
    lake.run("MERGE BRANCH dev; INSERT INTO birds VALUES (9, 'owl')");
    assertThat(
            trino.lines(
                "SELECT * FROM main.public.census, dev.public.census, scratch.public.unsure"))
        .containsExactly("4|3|3");
    assertRefused("SELECT * FROM main.public.unsure", "name_each_catalog_after_its_ref");
    trino.lines("DROP VIEW main.public.census");
    assertThat(lake.lines("SELECT table_name FROM information_schema.views"))
        .containsExactly("unsure");
  }

  @Test
  void theManualGivesEachEnginesAnswer() throws IOException, SQLException {
    Pattern row =
        Pattern.compile("^\\| `(.+)` \\| `(.+)` \\| `(.+)` \\| `(.+)` \\|$", Pattern.MULTILINE);
    List<MatchResult> rows =
        row.matcher(Files.readString(Path.of("../docs/scaling-out.md"))).results().toList();
    assertThat(rows).isNotEmpty();
    for (MatchResult one : rows) {
      String sql = "SELECT " + one.group(1);
      assertThat(
              List.of(
                  lake.lines(sql).get(0),
                  trino.lines(sql).get(0),
                  Spark.shared().lines(sql).get(0)))
          .as(sql)
          .containsExactly(one.group(2), one.group(3), one.group(4));
    }
  }
}
