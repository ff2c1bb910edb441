package dev.anabranch.sqllogic.faults;

import static dev.anabranch.sqllogic.faults.Client.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.anabranch.sqllogic.faults.MockS3.Answer;
import dev.anabranch.storage.catalog.AnabranchCatalog;
import dev.anabranch.storage.object.MemoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A location leads where its writer means it to, and a bad one costs only its statement. */
class LocationsTest {
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT * FROM read_parquet('$/a.parquet')",
          "SELECT * FROM read_csv('$/*.csv')",
          "COPY INTO t FROM '$/'",
          "COPY INTO '$/a.csv' FROM (SELECT 1 AS n)",
          "REGISTER TABLE r FROM '$/v1.metadata.json'");

  @TempDir Path folder;

  @Test
  void aUriOpensTheFolderThatItWasMadeOf() throws Exception {
    Path lake = folder.resolve("My Lake");
    try (Client byUri = new Client(lake.toUri().toString(), Map.of())) {
      byUri.run("CREATE TABLE t AS SELECT 1 AS n");
    }
    assertThat(folder.toFile().list()).containsExactly("My Lake");

    try (Client sandbox = new Client(lake.toUri().toString(), Map.of("sandbox", "s"));
        AnabranchCatalog catalog = new AnabranchCatalog()) {
      assertThat(sandbox.run("SELECT * FROM t")).containsExactly("1");
      sandbox.run("SHUTDOWN");
      catalog.initialize("lake", Map.of("warehouse", lake.toUri().toString()));
      assertThat(catalog.tableExists(TableIdentifier.of("public", "t"))).isTrue();
    }
  }

  @Test
  void aWarehouseUnderTheLiteralNameStillOpens() throws SQLException {
    for (String name : List.of("My Lake", "My%20Lake")) {
      try (Client client = new Client(folder.resolve(name).toString(), Map.of())) {
        client.run("CREATE TABLE t AS SELECT '" + name + "' AS name");
      }
    }
    try (Client client = new Client("file://" + folder + "/My%20Lake", Map.of())) {
      assertThat(client.run("SELECT * FROM t")).containsExactly("My%20Lake");
    }
  }

  @Test
  void statementsTakeUrisAndTheHomeFolder() throws Exception {
    Path home = Path.of(System.getProperty("user.home"));
    assumeTrue(Files.isDirectory(home) && home.equals(home.toRealPath()));
    Path data = Files.createDirectory(folder.resolve("My Data"));
    String byHome = "~/" + home.relativize(data) + "/";

    try (Client client = new Client(byHome + "lake", Map.of())) {
      client.run("CREATE TABLE t (n INT)");
      client.run("COPY INTO '" + data.toUri() + "a.csv' FROM (SELECT 1 AS n)");
      client.run("COPY INTO '" + byHome + "b.csv' FROM (SELECT 2 AS n)");
      client.run("COPY INTO t FROM '" + data.toUri() + "*.csv'");
      client.run("COPY INTO t FROM '" + byHome + "*.csv'");
      assertThat(client.run("SELECT sum(n) FROM t")).containsExactly("3");
    }
    assertThat(data.toFile().list()).containsExactlyInAnyOrder("lake", "a.csv", "b.csv");

    try (Client client = new Client("mem:", Map.of());
        Stream<Path> files = Files.walk(data)) {
      Path newest =
          files
              .filter(file -> file.toString().endsWith(".metadata.json"))
              .max(Path::compareTo)
              .orElseThrow();
      client.run("REGISTER TABLE r FROM '" + newest.toUri() + "'");
      assertThat(client.run("SELECT sum(n) FROM r")).containsExactly("3");
    }
  }

  @Test
  void aBadLocationLeavesTheConnectionAndItsTransaction() throws Exception {
    Path file = Files.createFile(folder.resolve("file"));
    try (MockS3 s3 = new MockS3(new MemoryStore());
        Client client = new Client("mem:", s3.properties())) {
      client.run("CREATE TABLE t (n INT)");
      client.run("BEGIN");
      client.run("INSERT INTO t VALUES (1)");

      for (String bad :
          List.of("gs://bucket", "s3://no bucket", "file://host", file.toString(), "/a\0")) {
        assertEachFails(client, bad, "22023");
      }
      s3.meddle((request, proper) -> Answer.error(404, "NoSuchBucket"));
      assertEachFails(client, MockS3.LOCATION, "58");
      s3.meddle((request, proper) -> Answer.error(301, "PermanentRedirect"));
      assertEachFails(client, MockS3.LOCATION, "58");

      client.run("COMMIT");
      assertThat(client.run("SELECT * FROM t")).containsExactly("1");
    }
  }

  private static void assertEachFails(Client client, String location, String state) {
    for (String sql : STATEMENTS) {
      String statement = sql.replace("$", location);
      SQLException failure =
          assertThrows(SQLException.class, () -> client.run(statement), statement);
      assertThat(failure.getSQLState()).as("%s: %s", statement, failure).startsWith(state);
    }
  }

  @Test
  void aCheckNamesALostMarkerAndMakesNoNewOne() throws SQLException, IOException {
    try (Client client = new Client(folder.toString(), Map.of())) {
      Files.delete(folder.resolve("anabranch.json"));
      assertFails(() -> client.run("CHECK CATALOG"), "58P01", "anabranch.json");
    }
    assertThat(folder.resolve("anabranch.json")).doesNotExist();
  }
}
