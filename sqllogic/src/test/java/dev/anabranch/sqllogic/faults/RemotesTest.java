package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.config.RemoteSettings;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.hdfs.HdfsServer;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.s3.S3Server;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a remote may be, and what it may not do to a warehouse. */
class RemotesTest {
  @TempDir Path folder;

  private List<String> run(String warehouse, String... statements) throws SQLException {
    return run(warehouse, Map.of(), statements);
  }

  private List<String> run(String warehouse, Map<String, String> properties, String... statements)
      throws SQLException {
    try (Client client = new Client(folder.resolve(warehouse).toString(), properties)) {
      List<String> last = List.of();
      for (String sql : statements) {
        last = client.run(sql.replace("$", folder.toString()));
      }
      return last;
    }
  }

  private void fillLake() throws SQLException {
    run(
        "lake",
        "CREATE TABLE t AS SELECT n AS id, md5(n::TEXT) AS v FROM generate_series(1, 9000) g(n)");
  }

  private Path fileOfLake(String suffix) throws IOException {
    return Folders.filesIn(folder.resolve("lake/tables")).stream()
        .filter(file -> file.toString().endsWith(suffix))
        .findAny()
        .orElseThrow();
  }

  private void assertCloneFails(String state, String... words) throws SQLException {
    Client.assertFails(() -> run("clone", "CLONE FROM '$/lake'"), state, words);
    assertThat(run("clone", "SELECT count(*) FROM sys.refs, sys.log")).containsExactly("1");
  }

  @Test
  void aCloneLeavesItsSourceAsItIsAndOutlivesIt() throws Exception {
    fillLake();
    Map<Path, String> before = Folders.contents(folder.resolve("lake"));
    run("clone", "CLONE FROM '$/lake'");
    assertThat(Folders.contents(folder.resolve("lake"))).isEqualTo(before);
    Files.move(folder.resolve("lake"), folder.resolve("away"));
    assertThat(
            run("clone", "DELETE FROM t WHERE id > 10", "CHECK CATALOG", "SELECT count(*) FROM t"))
        .containsExactly("10");
    assertThat(run("clone", Map.of("sandbox", "trial"), "SELECT count(*) FROM t AT REF main~1"))
        .containsExactly("9000");
    run("clone", Map.of("sandbox", "trial"), "SHUTDOWN");
  }

  @ParameterizedTest
  @ValueSource(strings = {".parquet", ".avro", ".metadata.json"})
  void aDamagedFileIsNotCopied(String suffix) throws Exception {
    fillLake();
    Path file = fileOfLake(suffix);
    byte[] whole = Files.readAllBytes(file);
    byte[] damaged = whole.clone();
    damaged[whole.length / 2] ^= 1;
    Files.write(file, damaged);
    assertCloneFails("58", file.getFileName().toString());
    Files.write(file, whole);
    assertThat(run("clone", "CLONE FROM '$/lake'", "CHECK CATALOG", "SELECT count(*) FROM t"))
        .containsExactly("9000");
  }

  @Test
  void aLinkInTheRemoteIsNotFollowed() throws Exception {
    fillLake();
    Path file = fileOfLake(".parquet");
    Files.createSymbolicLink(file, Files.move(file, folder.resolve("private.parquet")));
    assertCloneFails("42501", "symbolic link");
  }

  @Test
  void aTableThatReadsOutsideFilesTravelsOnlyIfTheyAreAllowed() throws Exception {
    run("private", "CREATE TABLE t AS SELECT 'secret' AS word");
    Path metadata =
        Folders.filesIn(folder.resolve("private")).stream()
            .filter(file -> file.toString().endsWith(".metadata.json"))
            .max(Comparator.comparing(file -> file.toFile().length()))
            .orElseThrow();
    run("lake", "REGISTER TABLE r FROM '" + metadata + "'", "INSERT INTO r VALUES ('more')");
    assertCloneFails("42501", "public.r", "outside that warehouse");
    Map<String, String> near = Map.of("remote.origin.outside_files", folder + "/priv");
    Client.assertFails(
        () -> run("trusting", near, "CLONE FROM '$/lake'"), "42501", "outside_files");
    Map<String, String> trust =
        Map.of("remote.origin.outside_files", "s3://other, " + folder + "/private");
    run(
        "trusting",
        trust,
        "CLONE FROM '$/lake'",
        "UPDATE r SET word = upper(word)",
        "PUSH BRANCH main TO origin");
    assertThat(run("lake", "SELECT word FROM r ORDER BY 1")).containsExactly("MORE", "SECRET");
    run("lake", "CREATE OR REPLACE TABLE r AS SELECT * FROM r");
    assertThat(run("clone", "CLONE FROM '$/lake'", "SELECT count(*) FROM r")).containsExactly("2");
    Client.assertFails(() -> run("clone", "SELECT * FROM r AT REF main~2"), "VC003");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%sx/../../../escaped.metadata.json",
        "%sx\\..\\..\\escaped.metadata.json",
        "/etc/x.metadata.json"
      })
  void aPathThatLeadsOutIsRefused(String path) throws Exception {
    fillLake();
    try (Warehouse lake =
        Warehouse.open(new Settings(folder.resolve("lake").toString(), Map.of()))) {
      MetadataPointer forged =
          new MetadataPointer(String.format(path, lake.tables().io().keyPrefix()));
      lake.versions()
          .commit(
              "main",
              new Cancellation(),
              head ->
                  CommitDraft.of(
                      lake.versions()
                          .stateOf(head)
                          .with(TableEntry.blank("public", "evil", "x", forged)),
                      "forged"));
    }
    assertCloneFails(path.startsWith("/") ? "42501" : "58");
    assertThat(Folders.filesIn(folder)).noneMatch(file -> file.toString().contains("escaped"));
  }

  @Test
  void aCopyOfTheFolderIsARemoteLikeAnyOther() throws Exception {
    fillLake();
    Folders.copy(folder.resolve("lake"), folder.resolve("copy"));
    for (int tag = 0; tag < 40; tag += 20) {
      run(
          "copy",
          IntStream.range(tag, tag + 20)
              .mapToObj(n -> "CREATE BRANCH b" + n)
              .toArray(String[]::new));
      run("copy", "INSERT INTO t VALUES (-%d, 'mark-%<d')".formatted(tag + 1));
    }
    run("copy", "CREATE REMOTE lake '$/lake'", "PUSH BRANCH main TO lake");
    assertThat(
            run(
                "lake",
                "CHECK CATALOG",
                "VACUUM CATALOG RETAIN 0 SECONDS",
                "SELECT count(*) FROM t"))
        .containsExactly("9002");
    run("lake", "DROP TABLE t", "VACUUM CATALOG RETAIN 0 SECONDS");
    assertThat(Folders.filesIn(folder.resolve("lake/tables"))).isEmpty();
  }

  @Test
  void aWarehouseOfTheFirstReleaseIsClonedAndTakesAPush() throws Exception {
    Folders.copy(Path.of("src/test/warehouses/format-1"), folder.resolve("lake"));
    String birds = "SELECT name, n FROM field.birds ORDER BY name";
    assertThat(run("clone", "CLONE FROM '$/lake'", "CHECK CATALOG", birds))
        .isEqualTo(run("lake", birds));
    assertThat(run("clone", "SHOW LOG")).isEqualTo(run("lake", "SHOW LOG"));
    assertThat(run("clone", "SELECT count(*) FROM notes"))
        .isEqualTo(run("lake", "SELECT count(*) FROM notes"));
    run(
        "clone",
        "INSERT INTO field.birds (name, n) VALUES ('rail', 1)",
        "MERGE BRANCH open",
        "VACUUM CATALOG RETAIN 0 SECONDS",
        "PUSH BRANCH main TO origin");
    assertThat(run("lake", "CHECK CATALOG", birds))
        .contains("rail|1")
        .isEqualTo(run("clone", birds));
  }

  @Test
  void restrictedConnectionsReachNoRemote() throws Exception {
    fillLake();
    run("lake", "CREATE REMOTE hub '$/hub'");
    for (String sql :
        List.of(
            "CLONE FROM '$/other'",
            "CREATE REMOTE other '$/other'",
            "DROP REMOTE hub",
            "FETCH hub",
            "PULL BRANCH main FROM hub",
            "PUSH BRANCH main TO hub")) {
      Client.assertFails(() -> run("lake", Map.of("external_access", "false"), sql), "42501");
      Client.assertFails(() -> run("lake", Map.of("read_only", "true"), sql), "25006");
    }
    Client.assertFails(
        () -> run("lake", Map.of("sandbox", "pushing"), "PUSH BRANCH main TO hub"), "0A000");
    run("lake", Map.of("sandbox", "pushing"), "SHUTDOWN");
    assertThat(folder.resolve("hub")).doesNotExist();
  }

  @Test
  void aRemoteOnS3HasCredentialsOfItsOwnWhichAreNotStored() throws Exception {
    fillLake();
    MemoryStore bucket = new MemoryStore();
    try (MockS3 s3 = new MockS3(bucket)) {
      Map<String, String> properties = new HashMap<>();
      s3.properties().forEach((name, value) -> properties.put("remote.hub." + name, value));
      run(
          "lake",
          properties,
          "CREATE REMOTE hub '" + MockS3.LOCATION + "'",
          "PUSH BRANCH main TO hub");
      // With none of its own, a remote is at the connection's endpoint.
      assertThat(
              run(
                  "clone",
                  s3.properties(),
                  "CLONE FROM '" + MockS3.LOCATION + "'",
                  "SELECT count(*) FROM t"))
          .containsExactly("9000");
      String secret = s3.properties().get("s3.secret-access-key");
      List<byte[]> stored = new ArrayList<>(Image.of(bucket).files().values());
      for (Path file : Folders.filesIn(folder)) {
        stored.add(Files.readAllBytes(file));
      }
      assertThat(stored)
          .noneMatch(bytes -> new String(bytes, StandardCharsets.ISO_8859_1).contains(secret));
    }
  }

  @Test
  @Tag("servers")
  void commitsGoFromADiskThroughHdfsAndS3ToAnotherDisk() throws Exception {
    fillLake();
    try (HdfsServer hdfs = new HdfsServer(Files.createDirectory(folder.resolve("hdfs")));
        S3Server s3 = new S3Server()) {
      String onHdfs = hdfs.newLocation();
      String onS3 = s3.newLocation();
      run("lake", "CREATE REMOTE hub '" + onHdfs + "'", "PUSH BRANCH main TO hub");
      try (Client client = new Client(onS3, s3.properties())) {
        client.runAll(
            List.of(
                "CLONE FROM '" + onHdfs + "'",
                "DELETE FROM t WHERE id > 100",
                "PUSH BRANCH main TO origin",
                "INSERT INTO t VALUES (0, 'new')"));
      }
      assertThat(run("lake", "PULL BRANCH main FROM hub", "SELECT count(*) FROM t"))
          .containsExactly("100");
      assertThat(
              run(
                  "clone",
                  s3.properties(),
                  "CLONE FROM '" + onS3 + "'",
                  "CHECK CATALOG",
                  "SELECT count(*) FROM t"))
          .containsExactly("101");
    }
  }

  @Test
  void credentialsGoOnlyToTheEndpointThatTheyCameWith() {
    Settings settings =
        new Settings(
            "hdfs://ours:8020/lake",
            Map.of(
                "s3.endpoint", "http://127.0.0.1:1",
                "s3.secret-access-key", "ours",
                "hadoop.token", "ours",
                "remote.other.s3.endpoint", "http://127.0.0.1:2"));
    assertThat(RemoteSettings.of("other", "s3://bucket", settings))
        .isEqualTo(Map.of("s3.endpoint", "http://127.0.0.1:2"));
    assertThat(RemoteSettings.of("origin", "s3://bucket", settings))
        .isEqualTo(Map.of("s3.endpoint", "http://127.0.0.1:1", "s3.secret-access-key", "ours"));
    assertThat(RemoteSettings.of("origin", "hdfs://theirs:8020/lake", settings))
        .doesNotContainKey("hadoop.token");
    assertThat(RemoteSettings.of("origin", "hdfs://ours:8020/hub", settings))
        .containsKey("hadoop.token");
  }
}
