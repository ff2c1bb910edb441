package dev.anabranch.sqllogic.faults;

import static dev.anabranch.sqllogic.faults.Client.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.database.runtime.Database;
import dev.anabranch.storage.catalog.AnabranchCatalog;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.resource.Lease;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.security.auth.Subject;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the connections to one warehouse share, and what they must not. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedDatabaseTest {
  private static final String FILL = "CREATE TABLE t (x INT); INSERT INTO t VALUES (1), (2)";
  private static final String SUM = "SELECT sum(x * x) FROM t";

  @AutoClose private final Vault vault = new Vault();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @TempDir private Path folder;

  private static Client connect(Object location) throws SQLException {
    return new Client(location.toString(), Map.of());
  }

  private String export() {
    return "COPY INTO '" + folder + "/t.csv' FROM (SELECT * FROM t)";
  }

  /** A connection whose caches hold all of the table. */
  private Client warm(String... properties) throws SQLException {
    Client client = vault.connect(properties);
    client.run(FILL);
    client.run("FLUSH CATALOG");
    assertThat(client.run(SUM)).containsExactly("5");
    vault.requests.clear();
    return client;
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "dev"})
  void aSecondConnectionMakesOneRequestAndFindsTheCachesWarm(String branch) throws SQLException {
    try (Client first = warm()) {
      first.run("CREATE BRANCH dev");
      vault.requests.clear();
      try (Client second = vault.connect("branch", branch, "user", "bo", "threads", "3")) {
        assertThat(vault.requests).hasSize(1);
        assertThat(vault.openClients).hasValue(1);
        assertThat(second.run(SUM)).containsExactly("5");
        assertThat(vault.requests).hasSize(2).allMatch(key -> key.startsWith("log/"));
      }
      assertThat(first.run(SUM)).containsExactly("5");
    }
    assertThat(vault.openClients).hasValue(0);
  }

  @Test
  void eachConnectionKeepsItsOwnSettings() throws SQLException {
    try (Client ann = warm("user", "ann", "time_zone", "UTC");
        Client bo =
            vault.connect(
                "user", "bo", "time_zone", "+02:00", "memory_limit", "1MB", "cache_size", "0")) {
      assertThat(vault.openClients).hasValue(1);
      bo.run("CREATE BRANCH dev");
      bo.run("INSERT INTO t VALUES (3)");
      ann.run("INSERT INTO t VALUES (4)");
      assertThat(bo.run("SELECT authorName FROM sys.log LIMIT 3"))
          .containsExactly("ann", "bo", "ann");
      assertThat(ann.run("SELECT authorName FROM sys.reflog LIMIT 4"))
          .containsExactly("ann", "bo", "bo", "ann");

      String hour = "SELECT extract(HOUR FROM CAST('2020-01-01 00:00:00+00:00' AS TIMESTAMPTZ))";
      assertThat(ann.run(hour)).containsExactly("0");
      assertThat(bo.run(hour)).containsExactly("2");

      String large = "SELECT cardinality(array_agg(x)) FROM generate_series(1, 500000) AS g (x)";
      bo.assertFails(large, "53200");
      assertThat(ann.run(large)).containsExactly("500000");

      bo.run(SUM);
      vault.requests.clear();
      bo.run(SUM);
      assertThat(vault.requests).anyMatch(key -> key.endsWith(".parquet"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void otherCredentialsGainNothing(boolean sandboxed) throws SQLException {
    warm().close();
    String[] sandbox =
        sandboxed ? new String[] {"sandbox", "s"} : new String[] {"schema", "public"};
    try (Client owner = vault.connect(sandbox);
        Client guest = vault.connect(sandbox[0], sandbox[1], Vault.KEY, Vault.NO_DATA_FILES)) {
      assertThat(owner.run(SUM)).containsExactly("5");
      guest.assertFails(SUM, "28000", ".parquet");
      assertFails(() -> vault.connect(sandbox[0], sandbox[1], Vault.KEY, "guess"), "28000");
      owner.run("SHUTDOWN");
      guest.run("SHUTDOWN");
    }
    assertThat(vault.openClients).hasValue(0);
  }

  @ParameterizedTest
  @CsvSource({"read_only, true", "sandbox, s", "external_access, false"})
  void aRestrictedConnectionHasItsOwnClientAndCaches(String name, String value)
      throws SQLException {
    try (Client free = warm();
        Client restricted = vault.connect(name, value)) {
      assertThat(vault.openClients).hasValue(2);
      assertThat(restricted.run(SUM)).containsExactly("5");
      assertThat(vault.requests).anyMatch(key -> key.endsWith(".parquet"));
      switch (name) {
        case "read_only" -> restricted.assertFails("DELETE FROM t", "25006");
        case "sandbox" -> restricted.run("DELETE FROM t; SHUTDOWN");
        default -> restricted.assertFails(export(), "42501");
      }
      assertThat(free.run(SUM)).containsExactly("5");
    }
  }

  @Test
  void aRestrictedFirstConnectionRestrictsNoOther() throws SQLException {
    warm().close();
    try (Client restricted = vault.connect("read_only", "true", "external_access", "false");
        Client free = vault.connect()) {
      free.run("INSERT INTO t VALUES (3); " + export());
      assertThat(restricted.run(SUM)).containsExactly("14");
    }
  }

  @Test
  @SuppressWarnings("removal")
  void anotherSubjectGetsAnotherClient() throws Exception {
    PrivilegedExceptionAction<Client> connect = vault::connect;
    Subject ann = new Subject();
    try (Client first = Subject.doAs(ann, connect);
        Client same = Subject.doAs(ann, connect);
        Client other = Subject.doAs(new Subject(), connect)) {
      assertThat(vault.openClients).hasValue(2);
    }
  }

  @Test
  void catalogsForOtherEnginesShareAClientToo() throws IOException {
    Map<String, String> properties =
        new HashMap<>(Map.of("warehouse", vault.root, Vault.KEY, Vault.FULL_ACCESS));
    try (AnabranchCatalog first = new AnabranchCatalog();
        AnabranchCatalog second = new AnabranchCatalog()) {
      first.initialize("first", properties);
      properties.put("ref", "main");
      second.initialize("second", properties);
      assertThat(vault.openClients).hasValue(1);
      first.close();
      assertThat(second.listNamespaces()).hasSize(1);
    }
    assertThat(vault.openClients).hasValue(0);
  }

  @Test
  void aKeyShowsNoSecret() {
    Settings settings = new Settings(vault.root, Map.of(Vault.KEY, Vault.FULL_ACCESS));
    assertThat(Warehouse.keyOf(settings)).hasToString(vault.root);
    assertThat(Warehouse.keyOf(settings).store()).hasToString(vault.root);
  }

  @Test
  void spellingsOfALocationShareADatabase() {
    Path lake = folder.resolve("my lake");
    try (Lease<Database> first = Database.acquire(new Settings(lake.toString(), Map.of()))) {
      for (String spelling :
          List.of(lake + "/", lake + "/../my lake", lake.toUri().toString(), "FILE:" + lake)) {
        try (Lease<Database> other =
            Database.acquire(new Settings(spelling, Map.of("read_only", "FALSE")))) {
          assertThat(other.get()).as(spelling).isSameAs(first.get());
        }
      }
    }
    assertThat(Warehouse.keyOf(new Settings("S3A://bucket/lake/", Map.of())))
        .isEqualTo(Warehouse.keyOf(new Settings("s3://bucket/lake", Map.of())))
        .isNotEqualTo(Warehouse.keyOf(new Settings("s3://bucket/lake2", Map.of())));
  }

  @Test
  void aWarehouseThatWasDeletedIsCreatedAnew() throws IOException, SQLException {
    Path lake = folder.resolve("lake");
    try (Client old = connect(lake)) {
      old.run(FILL);
      Files.move(lake, folder.resolve("bin"));
      try (Client fresh = connect(lake)) {
        assertThat(fresh.run("SHOW TABLES")).isEmpty();
        fresh.run("CREATE TABLE t AS SELECT 3 AS x");
        old.close();
        try (Client third = connect(lake)) {
          assertThat(third.run(SUM)).containsExactly("9");
        }
      }
    }
  }

  /** The copy is behind, level with or ahead of what the open connection knows. */
  @ParameterizedTest
  @CsvSource({"0, false", "1, false", "3, false", "3, true"})
  void aCopyInItsPlaceIsReadAsItIs(int commits, boolean oldOneLooks)
      throws IOException, SQLException {
    Path lake = folder.resolve("lake");
    try (Client old = connect(lake)) {
      old.run(FILL);
      Path copy = Folders.copy(lake, folder.resolve("copy"));
      old.run("INSERT INTO t VALUES (10)");
      assertThat(old.run(SUM)).containsExactly("105");
      try (Client elsewhere = connect(copy)) {
        for (int tag = 0; tag < commits; tag++) {
          elsewhere.run("CREATE TAG v" + tag);
        }
      }
      Files.move(lake, folder.resolve("bin"));
      Files.move(copy, lake);
      if (oldOneLooks) {
        old.run("SHOW TAGS");
      }
      try (Client fresh = connect(lake)) {
        assertThat(fresh.run(SUM)).containsExactly("5");
        assertThat(fresh.run("SHOW TAGS")).hasSize(commits);
      }
    }
  }

  /** Its record would follow a gap, and make the old history look current to later connections. */
  @Test
  void aConnectionFromBeforeARestoreCannotCommit() throws IOException, SQLException {
    Path lake = folder.resolve("lake");
    try (Client old = connect(lake)) {
      old.run(FILL);
      Path backup = Folders.copy(lake, folder.resolve("backup"));
      old.run("CREATE TAG v1; CREATE TAG v2");
      Files.move(lake, folder.resolve("bin"));
      Files.move(backup, lake);
      old.assertFails("CREATE TABLE u (x INT)", "58030", "replaced", "new connection");
      try (Client fresh = connect(lake)) {
        fresh.run("INSERT INTO t VALUES (3)");
      }
      old.close();
      try (Client later = connect(lake)) {
        assertThat(later.run(SUM)).containsExactly("14");
      }
    }
  }

  @Test
  void anotherProcessesCommitsAndBranchesAreSeen() throws SQLException {
    try (Client pooled = warm();
        Client process = Mounts.connect(vault.objects)) {
      process.run("INSERT INTO t VALUES (3)");
      process.run("CREATE BRANCH dev");
      try (Client onNewBranch = vault.connect("branch", "dev")) {
        assertThat(onNewBranch.run(SUM)).containsExactly("14");
      }
      process.run("INSERT INTO t VALUES (4)");
      process.run("DROP BRANCH dev");
      assertThat(pooled.run(SUM)).containsExactly("30");
      assertFails(() -> vault.connect("branch", "dev"), "42704");
      try (Client later = vault.connect()) {
        assertThat(vault.openClients).hasValue(1);
      }
    }
  }

  @Test
  void racingOpensShareOneClientAndRacingClosesLeaveNone() throws Exception {
    int connections = 6;
    CyclicBarrier allOpen =
        new CyclicBarrier(connections, () -> assertThat(vault.openClients).hasValue(1));
    Callable<Boolean> churn =
        () -> {
          for (int round = 0; round < 30; round++) {
            try (Client client = vault.connect()) {
              allOpen.await();
              assertThat(client.run("SHOW BRANCHES")).hasSize(1);
            }
          }
          return true;
        };
    for (Future<Boolean> one : threads.invokeAll(Collections.nCopies(connections, churn))) {
      assertThat(one.get()).isTrue();
    }
    assertThat(vault.openClients).hasValue(0);
  }

  @Test
  void aFailedOpenLeavesNothing() throws SQLException {
    assertFails(() -> vault.connect("read_only", "true"), "08001");
    assertFails(() -> vault.connect("read_only", "true", "sandbox", "s"), "08001");
    assertFails(() -> vault.connect("branch", "none"), "42704");
    assertFails(() -> vault.connect(Vault.KEY, "guess"), "28000");
    assertThat(vault.openClients).hasValue(0);
    try (Client first = warm()) {
      assertFails(() -> vault.connect("branch", "none"), "42704");
      assertThat(first.run(SUM)).containsExactly("5");
    }
    assertThat(vault.openClients).hasValue(0);
  }

  @Test
  void aSlowOpenHoldsUpNoOtherDatabase() throws Exception {
    CompletableFuture<Boolean> asked = new CompletableFuture<>();
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    vault.beforeRequest =
        () -> {
          asked.complete(true);
          answer.join();
        };
    Future<Client> slow = threads.submit(() -> vault.connect());
    asked.join();
    try (Client other = connect(folder)) {
      other.run(FILL);
      assertThat(other.run(SUM)).containsExactly("5");
    } finally {
      answer.complete(true);
    }
    slow.get().close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mem:", "mem:?sandbox="})
  void afterShutdownTheNextConnectionBeginsAfresh(String prefix) throws SQLException {
    String url = prefix + UUID.randomUUID();
    try (Client first = connect(url);
        Client second = connect(url)) {
      first.run(FILL);
      first.run("SHUTDOWN");
      try (Client next = connect(url)) {
        assertThat(next.run("SHOW TABLES")).isEmpty();
        assertThat(second.run(SUM)).containsExactly("5");
        next.run("SHUTDOWN");
      }
    }
  }

  @Test
  void unnamedMemoryIsNeverShared() throws SQLException {
    try (Client first = connect("mem:")) {
      first.run(FILL);
      try (Client second = connect("mem:")) {
        assertThat(second.run("SHOW TABLES")).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".parquet", ".avro", ".metadata.json"})
  void checkCatalogReadsPastTheSharedCaches(String ending) throws SQLException {
    try (Client first = warm();
        Client second = vault.connect()) {
      vault
          .objects
          .list("tables/")
          .map(file -> file.key())
          .filter(key -> key.endsWith(ending))
          .forEach(vault.objects::delete);
      assertThat(second.run(SUM)).containsExactly("5");
      second.assertFails("CHECK CATALOG", "58", ending);
    }
  }
}
