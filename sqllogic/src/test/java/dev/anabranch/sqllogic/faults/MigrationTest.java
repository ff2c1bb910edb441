package dev.anabranch.sqllogic.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A warehouse of format 1 becomes format 2 at its first write, whatever goes wrong on the way. */
class MigrationTest {
  private static final String FIRST_NEW_RECORD = "log/0/000000000032";
  private static final String OLD_COMMITS =
      "SELECT commitHash FROM sys.log WHERE authorName = 'fixture'";
  private static final String INSERT = "INSERT INTO notes VALUES (77, 1)";

  private static Image released;
  private static List<String> hashes;

  @BeforeAll
  static void readTheFixture() throws SQLException {
    String folder = Path.of("src/test/warehouses/format-1").toAbsolutePath().toString();
    released = Image.of(ObjectStores.open(folder, new Settings(folder, Map.of())));
    try (Client client = Mounts.connect(released.inMemory())) {
      hashes = client.run(OLD_COMMITS);
    }
  }

  @Test
  void readingWritesNothing() throws SQLException {
    for (String readOnly : List.of("true", "false")) {
      MemoryStore store = released.inMemory();
      try (Client client = Mounts.connect(store, Map.of("read_only", readOnly))) {
        client.run("TABLE notes; SHOW LOG; CHECK CATALOG");
        String abbreviated = hashes.get(0).substring(0, 8);
        assertThat(client.run("SELECT n FROM notes AT COMMIT '" + abbreviated + "'")).hasSize(4);
      }
      assertThat(Image.of(store).files()).containsExactlyInAnyOrderEntriesOf(released.files());
    }
  }

  /** The first release reads the version only from a file of two lines, the second a hash. */
  @Test
  void oneRecordMigratesAndIsOneThatTheFirstReleaseCanRefuse() throws SQLException {
    MemoryStore store = released.inMemory();
    try (Client client = Mounts.connect(store)) {
      client.run("CREATE BRANCH later");
      assertThat(Image.of(store).files())
          .containsAllEntriesOf(released.files())
          .hasSize(released.files().size() + 1);
      client.run(INSERT);
    }
    for (String key : List.of(FIRST_NEW_RECORD, "log/0/000000000033")) {
      List<String> lines = new String(store.read(key), UTF_8).lines().toList();
      assertThat(lines).hasSize(2).endsWith(Hash.of(lines.get(0).getBytes(UTF_8)).hex());
      assertThat(lines.get(0)).startsWith("{\"format\":2,");
    }
  }

  /** The calls are those of the first write, and of the close that flushes it. */
  @ParameterizedTest
  @EnumSource(names = {"FAILS_AFTER", "OUTAGE_BEFORE", "OUTAGE_LANDS_LATE"})
  void aFaultAtAnyStepLeavesItWhole(Fault fault) throws SQLException {
    List<Integer> calls = callsThatMatter();
    assertThat(calls).hasSizeGreaterThan(5);
    for (int call : calls) {
      MemoryStore store = released.inMemory();
      FaultyStore faulty = new FaultyStore(store);
      String outcome = "done";
      try (Client client = Mounts.connect(faulty)) {
        faulty.arm(fault, call, Thread.currentThread());
        try {
          client.run(INSERT);
        } catch (SQLException e) {
          outcome = e.getSQLState();
        }
      }
      String where = fault + " at " + faulty.recover() + " gave " + outcome;

      try (Client client = Mounts.connect(store)) {
        List<String> added = client.run("SELECT n FROM notes WHERE n = 77");
        if (!outcome.equals("40003")) {
          assertThat(added).as(where).hasSize(outcome.equals("done") ? 1 : 0);
        }
        client.run("INSERT INTO notes VALUES (78, 1)");
        assertThat(client.run("TABLE notes")).as(where).hasSize(5 + added.size());
        assertThat(client.run(OLD_COMMITS)).as(where).isEqualTo(hashes);
      }
    }
  }

  /** The places of all calls but those that only read table files. */
  private static List<Integer> callsThatMatter() throws SQLException {
    List<Boolean> matters = new CopyOnWriteArrayList<>();
    ObjectStore watched =
        new InterceptedStore(released.inMemory()) {
          @Override
          protected <T> T call(Kind kind, String key, Supplier<T> effect) {
            matters.add(kind != Kind.READ || !key.startsWith("tables/"));
            return effect.get();
          }
        };
    try (Client client = Mounts.connect(watched)) {
      matters.clear();
      client.run(INSERT);
    }
    return IntStream.range(0, matters.size()).filter(matters::get).boxed().toList();
  }
}
