package dev.anabranch.sqllogic.faults;

import static dev.anabranch.sqllogic.faults.PausingStore.METADATA_FILE;
import static dev.anabranch.sqllogic.faults.PausingStore.RECORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that is not committed leaves no file in the warehouse. */
class RolledBackFilesTest {
  private final MemoryStore files = new MemoryStore();
  private final PausingStore store = new PausingStore(files);
  private Client db;
  private List<String> before;

  private static String load(int from) {
    return "INSERT INTO t SELECT i FROM generate_series(%d, %d) AS s (i)"
        .formatted(from, from + 49_999);
  }

  @BeforeEach
  void open() throws SQLException {
    db = Mounts.connect(store);
    db.run("CREATE TABLE t (id INT PRIMARY KEY)");
    before = tableFiles();
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  private List<String> tableFiles() {
    try (Stream<ObjectStore.Listed> listed = files.list("tables/")) {
      return listed.map(ObjectStore.Listed::key).sorted().toList();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRollbackOrAClose(boolean closes) throws SQLException {
    db.runAll(
        List.of(
            "BEGIN",
            load(1),
            "DELETE FROM t WHERE id % 3 = 0",
            "CREATE TABLE u AS SELECT * FROM t",
            "ALTER TABLE t ADD COLUMN v INT",
            "OPTIMIZE TABLE t"));
    assertThat(tableFiles()).hasSizeGreaterThan(before.size());
    if (closes) {
      db.close();
    } else {
      db.run("ROLLBACK");
    }
    assertThat(tableFiles()).isEqualTo(before);
  }

  @Test
  void aRollbackToASavepointKeepsWhatCameBeforeIt() throws SQLException {
    db.runAll(List.of("BEGIN", load(1), "SAVEPOINT s"));
    List<String> atSavepoint = tableFiles();
    db.runAll(List.of(load(100_000), "ROLLBACK TO s"));
    assertThat(tableFiles()).isEqualTo(atSavepoint);
    db.run("COMMIT");
    assertThat(tableFiles()).isEqualTo(atSavepoint);
    assertThat(db.run("SELECT count(*), max(id) FROM t")).containsExactly("50000|50000");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBatchThatFailsOrIsCancelled(boolean autoCommit) throws SQLException {
    db.connection().setAutoCommit(autoCommit);
    try (Statement batch = db.connection().createStatement()) {
      batch.addBatch(load(1));
      batch.addBatch(load(50_000));
      Client.assertFails(batch::executeBatch, "23505");
      assertThat(tableFiles()).isEqualTo(before);

      batch.addBatch(load(1));
      batch.addBatch(load(100_000));
      store.before(METADATA_FILE, batch::cancel);
      Client.assertFails(batch::executeBatch, "57014");
      assertThat(tableFiles()).isEqualTo(before);
    }
  }

  @Test
  void aCommitThatConflictsAfterARebase() throws SQLException {
    try (Client rival = Mounts.connect(files)) {
      db.runAll(List.of("BEGIN", load(1)));
      List<String> mine = new ArrayList<>(tableFiles());
      rival.run(load(100_000));
      List<String> rivals = new ArrayList<>(tableFiles());
      rivals.removeAll(mine);
      store.before(
          RECORD,
          () -> {
            List<String> rebased = tableFiles();
            rival.run(load(-100));
            tableFiles().stream().filter(key -> !rebased.contains(key)).forEach(rivals::add);
          });
      db.assertFails("COMMIT", "40001");
      rivals.addAll(before);
      assertThat(tableFiles()).containsExactlyInAnyOrderElementsOf(rivals);
    }
  }

  @Test
  void theFilesOfACommitInDoubtStay() throws SQLException {
    AtomicBoolean down = new AtomicBoolean();
    AtomicBoolean armed = new AtomicBoolean();
    ObjectStore losesReplies =
        new ForwardingStore(files) {
          @Override
          public boolean createIfAbsent(String key, byte[] content) {
            boolean created = super.createIfAbsent(key, content);
            if (armed.get() && key.matches(RECORD)) {
              down.set(true);
              throw StoreErrors.inDoubt(key, new IOException("timed out"));
            }
            return created;
          }

          @Override
          public Optional<byte[]> find(String key) {
            if (down.get()) {
              throw StoreErrors.of("read", key, new IOException("timed out"));
            }
            return super.find(key);
          }
        };
    try (Client unlucky = Mounts.connect(losesReplies)) {
      armed.set(true);
      unlucky.assertFails(load(1), "40003");
    }
    assertThat(db.run("SELECT count(DISTINCT id) FROM t")).containsExactly("50000");
  }

  @Test
  void anOpenResultSetKeepsItsFilesUntilItIsClosed() throws SQLException {
    db.runAll(List.of("BEGIN", load(1), load(100_000), load(200_000)));
    try (Statement query = db.connection().createStatement();
        ResultSet rows = query.executeQuery("SELECT id FROM t")) {
      List<String> written = tableFiles();
      db.run("ROLLBACK");
      assertThat(tableFiles()).isEqualTo(written);
      int count = 0;
      while (rows.next()) {
        count++;
      }
      assertThat(count).isEqualTo(150_000);
    }
    assertThat(tableFiles()).isEqualTo(before);
  }
}
