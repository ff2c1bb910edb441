package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.anabranch.jdbc.progress.QueryProgress;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Transfers beside vacuums and other writers, each stopped at the worst moment. */
class TransferRacesTest {
  private static final String VACUUM = "VACUUM CATALOG RETAIN 0 SECONDS";

  private final MemoryStore lake = new MemoryStore();
  private final MemoryStore laptop = new MemoryStore();
  private final List<String> mounted = new ArrayList<>();

  /** Runs the rival once, before the first call of this kind for such a key. */
  private static ObjectStore interrupted(
      ObjectStore store, InterceptedStore.Kind when, String keys, PausingStore.Rival rival) {
    AtomicBoolean due = new AtomicBoolean(true);
    return new InterceptedStore(store) {
      @Override
      protected <T> T call(Kind kind, String key, Supplier<T> effect) {
        synchronized (due) {
          if (kind == when && key.matches(keys) && due.getAndSet(false)) {
            assertThatCode(rival::run).doesNotThrowAnyException();
          }
        }
        return effect.get();
      }
    };
  }

  private String mount(ObjectStore store) {
    mounted.add(Mounts.mount(store));
    return mounted.get(mounted.size() - 1);
  }

  private static List<String> run(ObjectStore store, String... statements) throws SQLException {
    try (Client client = Mounts.connect(store)) {
      List<String> last = List.of();
      for (String sql : statements) {
        last = client.run(sql);
      }
      return last;
    }
  }

  @BeforeEach
  void fill() throws SQLException {
    run(lake, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
  }

  @AfterEach
  void unmount() {
    mounted.forEach(Mounts::unmount);
  }

  private static void assertWhole(ObjectStore store, String... ids) throws SQLException {
    assertThat(run(store, "CHECK CATALOG", VACUUM, "CHECK CATALOG", "SELECT id FROM t ORDER BY id"))
        .containsExactly(ids);
  }

  @Test
  void aCloneStartsAgainIfItsSourceVacuumsWhatItWasCopying() throws SQLException {
    ObjectStore source =
        interrupted(
            lake,
            InterceptedStore.Kind.READ,
            PausingStore.DATA_FILE,
            () -> run(lake, "INSERT OVERWRITE t VALUES (3)", VACUUM));
    run(laptop, "CLONE FROM '" + mount(source) + "'");
    assertWhole(laptop, "3");
  }

  @Test
  void aPushSurvivesAVacuumOfItsTargetThatOvertakesIt() throws SQLException {
    PausingStore hub = new PausingStore(laptop);
    run(laptop, "SELECT 1");
    hub.before(
        PausingStore.RECORD,
        () -> assertThat(run(laptop, VACUUM).get(0)).doesNotContain(" 0 files"));
    run(lake, "CREATE REMOTE hub '" + mount(hub) + "'", "PUSH BRANCH main TO hub");
    assertThat(hub.waiting()).isZero();
    assertWhole(laptop, "1", "2");
  }

  @Test
  void aVacuumThatLetsAPushLandSparesItsFiles() throws SQLException {
    PausingStore hub = new PausingStore(laptop);
    run(laptop, VACUUM);
    hub.before(
        PausingStore.RECORD,
        () -> assertThat(run(laptop, "VACUUM CATALOG").get(0)).contains(" 0 files"));
    run(lake, "CREATE REMOTE hub '" + mount(hub) + "'", "PUSH BRANCH main TO hub");
    assertThat(hub.waiting()).isZero();
    assertWhole(laptop, "1", "2");
  }

  @Test
  void aFetchWaitsForAVacuumThatIsDeletingTheFilesThatItBringsBack() throws Exception {
    run(lake, "CREATE BRANCH old", "INSERT OVERWRITE t VALUES (3)");
    run(laptop, "CLONE FROM '" + mount(lake) + "' BRANCH main");
    CountDownLatch announced = new CountDownLatch(1);
    FutureTask<List<String>> pull =
        new FutureTask<>(
            () ->
                run(
                    new InterceptedStore(laptop) {
                      private volatile boolean listed;
                      private final AtomicInteger polls = new AtomicInteger();

                      @Override
                      protected <T> T call(Kind kind, String key, Supplier<T> effect) {
                        listed |= key.startsWith("arrivals/");
                        // By then a fetch that did not wait would have landed.
                        if (listed && key.startsWith("log/0/") && polls.incrementAndGet() == 12) {
                          announced.countDown();
                        }
                        return effect.get();
                      }
                    },
                    "PULL BRANCH old FROM origin"));
    run(
        interrupted(
            laptop,
            InterceptedStore.Kind.DELETE,
            PausingStore.DATA_FILE,
            () -> {
              new Thread(
                      () -> {
                        pull.run();
                        announced.countDown();
                      })
                  .start();
              announced.await();
            }),
        VACUUM);
    pull.get(2, TimeUnit.MINUTES);
    assertThat(run(laptop, "CHECK CATALOG", "SELECT id FROM t AT BRANCH old ORDER BY id"))
        .containsExactly("1", "2");
  }

  @Test
  void aPushLosesToACommitThatLandsWhileItCopies() throws SQLException {
    PausingStore hub = new PausingStore(lake);
    run(laptop, "CLONE FROM '" + mount(hub) + "'", "INSERT INTO t VALUES (3)");
    hub.before(PausingStore.METADATA_FILE, () -> run(lake, "INSERT INTO t VALUES (4)"));
    Client.assertFails(() -> run(laptop, "PUSH BRANCH main TO origin FORCE"), "40001");
    assertWhole(lake, "1", "2", "4");
  }

  @Test
  void aCancelledCloneChangesNoRefAndTheNextReusesItsFiles() throws SQLException {
    PausingStore target = new PausingStore(laptop);
    String clone = "CLONE FROM '" + mount(lake) + "'";
    try (Client client = Mounts.connect(target);
        Statement statement = client.connection().createStatement()) {
      QueryProgress progress = statement.unwrap(QueryProgress.class);
      target.before(
          PausingStore.METADATA_FILE,
          () -> {
            assertThat(progress.fraction()).isPresent();
            statement.cancel();
          });
      Client.assertFails(() -> statement.execute(clone), "57014");
    }
    assertThat(run(laptop, "SELECT refName FROM sys.refs")).containsExactly("main");
    int arrived = Workload.tableFiles(laptop).size();
    assertThat(arrived).isPositive();
    int rest = Workload.tableFiles(lake).size() - arrived;
    assertThat(run(laptop, clone).get(0)).contains(" " + rest + " file");
    assertWhole(laptop, "1", "2");
  }
}
