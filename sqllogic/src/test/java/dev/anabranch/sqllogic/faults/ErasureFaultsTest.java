package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.hdfs.HdfsServer;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.s3.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wherever an erasure stops, all refs have the rows or none has, and a second run completes it. */
class ErasureFaultsTest {
  private static final String SECRET = "zz-gone";
  private static final String ERASE = "ERASE FROM t WHERE email = 'zz-gone'";
  private static final String ROWS =
      "SELECT 'main', * FROM t UNION ALL SELECT 'dev', * FROM t AT BRANCH dev ORDER BY 1, 2";
  private static final List<String> BEFORE =
      List.of("dev|1|zz-gone", "dev|2|b", "dev|3|c", "main|1|zz-gone", "main|2|b");
  private static final List<String> AFTER = List.of("dev|2|b", "dev|3|c", "main|2|b");
  private static final int FEW_CALLS = 64;

  private static Image start;

  /** The value is in a data file, manifests, tails and a predicate. */
  @BeforeAll
  static void write() throws SQLException {
    MemoryStore store = new MemoryStore();
    try (Client client = Mounts.connectInMemory(store)) {
      client.run(
          """
          CREATE TABLE t (id INT, email VARCHAR);
          INSERT INTO t VALUES (1, 'zz-gone'), (2, 'b');
          FLUSH CATALOG;
          CREATE BRANCH dev;
          INSERT OVERWRITE t AT BRANCH dev REPLACE WHERE email IN ('zz-gone', 'c') VALUES (1, 'zz-gone'), (3, 'c')
          """);
    }
    start = Image.of(store);
  }

  @Test
  void aKillBeforeEachWrite() throws SQLException {
    MemoryStore store = start.inMemory();
    List<Image> kills = new ArrayList<>();
    ObjectStore watched =
        new InterceptedStore(store) {
          @Override
          protected synchronized <T> T call(Kind kind, String key, Supplier<T> effect) {
            if (kind != Kind.READ) {
              kills.add(Image.of(store));
            }
            return effect.get();
          }
        };
    try (Client client = Mounts.connectInMemory(watched)) {
      client.run(ERASE);
    }
    assertThat(kills).hasSizeGreaterThan(10);
    for (Image killed : kills) {
      MemoryStore left = killed.inMemory();
      try (Client client = Mounts.connectInMemory(left)) {
        complete(client, left, List.of(BEFORE, AFTER), "kill " + kills.indexOf(killed));
      }
    }
  }

  private static void complete(
      Client client, ObjectStore store, List<List<String>> allowed, String story)
      throws SQLException {
    assertThat(client.run(ROWS)).as(story).isIn(allowed);
    client.run("CHECK CATALOG");
    client.run(ERASE);
    assertErased(client, store, story);
  }

  private static void assertErased(Client client, ObjectStore store, String story)
      throws SQLException {
    assertThat(Remains.of(SECRET, store)).as(story).isEmpty();
    assertThat(client.run(ROWS)).as(story).isEqualTo(AFTER);
  }

  @Test
  void faultsInMemory() throws SQLException {
    sweep(new MemoryStore(), 8 * Fault.values().length);
  }

  @Test
  @Tag("servers")
  void faultsOnDisk(@TempDir Path folder) throws SQLException {
    sweep(folder.toString(), Map.of());
  }

  @Test
  @Tag("servers")
  void faultsOnS3() throws Exception {
    try (S3Server server = new S3Server()) {
      sweep(server.newLocation(), server.properties());
    }
  }

  @Test
  @Tag("servers")
  void faultsOnHdfs(@TempDir Path folder) throws IOException, SQLException {
    try (HdfsServer server = new HdfsServer(folder)) {
      sweep(server.newLocation(), Map.of());
    }
  }

  private static void sweep(String location, Map<String, String> properties) throws SQLException {
    try (ObjectStore store = ObjectStores.open(location, new Settings(location, properties))) {
      if (Sweep.ALL) {
        sweep(store, 1);
      } else {
        // A real store is slow, so it gets a few outages, and then a run with none.
        for (int call = FEW_CALLS / 2; trial(store, Fault.OUTAGE_AFTER, call); ) {
          call += FEW_CALLS;
        }
      }
    }
  }

  private static void sweep(ObjectStore store, int stride) throws SQLException {
    Sweep.run(stride, 0, (fault, call) -> trial(store, fault, call));
  }

  private static boolean trial(ObjectStore store, Fault fault, int call) throws SQLException {
    start.restore(store);
    FaultyStore faulty = new FaultyStore(store);
    try (Client client = Mounts.connect(faulty)) {
      faulty.arm(fault, call, Thread.currentThread());
      String state = null;
      try {
        client.run(ERASE);
      } catch (SQLException e) {
        state = e.getSQLState();
        assertThat(e.getMessage()).doesNotContain(SECRET);
      }
      Optional<String> hit = faulty.recover();
      String story = "%s at call %d (%s) gave %s".formatted(fault, call, hit.orElse("none"), state);
      if (state == null) {
        assertErased(client, store, story);
      } else if (state.equals("40003")) {
        complete(client, store, List.of(BEFORE, AFTER), story);
      } else {
        assertThat(state).as(story).isIn(Sweep.states(fault));
        complete(client, store, List.of(BEFORE), story);
      }
      return hit.isPresent();
    }
  }
}
