package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A vacuum on a disk that has no room for a single byte. */
class FullDiskTest {
  private static final String VACUUM = "VACUUM CATALOG RETAIN 0 SECONDS";
  private static final String WASTE =
      "CREATE TABLE waste AS SELECT md5(x::VARCHAR) AS v FROM generate_series(1, 50000) g (x);"
          + " DROP TABLE waste";

  @TempDir Path folder;
  private LimitedDisk disk;
  private Client db;

  private static final class LimitedDisk extends ForwardingStore {
    private volatile long capacity = Long.MAX_VALUE;
    private volatile boolean deletes = true;

    LimitedDisk(ObjectStore target) {
      super(target);
    }

    long used() {
      try (Stream<Listed> all = list("")) {
        return all.mapToLong(Listed::size).sum();
      }
    }

    void fill() {
      capacity = used();
    }

    private void requireRoom(String key, long bytes) {
      if (capacity != Long.MAX_VALUE && used() + bytes > capacity) {
        throw StoreErrors.of("write", locationOf(key), new IOException("No space left on device"));
      }
    }

    @Override
    public OutputStream create(String key) {
      requireRoom(key, 1);
      return super.create(key);
    }

    @Override
    public void put(String key, byte[] content) {
      requireRoom(key, content.length);
      super.put(key, content);
    }

    @Override
    public boolean createIfAbsent(String key, byte[] content) {
      requireRoom(key, content.length);
      return super.createIfAbsent(key, content);
    }

    @Override
    public void delete(String key) {
      if (!deletes) {
        throw StoreErrors.of("delete", locationOf(key), new IOException("timed out"));
      }
      super.delete(key);
    }
  }

  @BeforeEach
  void open() throws SQLException {
    String location = folder.toString();
    disk = new LimitedDisk(ObjectStores.open(location, new Settings(location, Map.of())));
    db = Mounts.connect(disk);
    db.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
    db.run(WASTE);
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
    disk.close();
  }

  private void assertVacuumMakesRoom() throws SQLException {
    disk.fill();
    db.assertFails("INSERT INTO t VALUES (2)", "53100");
    db.run(VACUUM);
    assertThat(disk.size("reserve")).isPresent();
    db.run("INSERT INTO t VALUES (2)");
    try (Client other = Mounts.connect(disk)) {
      assertThat(other.run("SELECT sum(id) FROM t")).containsExactly("3");
      assertThat(other.run("CHECK CATALOG").get(0)).contains("All is sound");
    }
  }

  @Test
  void theReserveMakesRoomForTheHorizonAndIsFilledAgain() throws SQLException {
    assertVacuumMakesRoom();
  }

  @Test
  void withNoReserveItFirstDeletesWhatAnEarlierVacuumLeft() throws SQLException {
    disk.delete("reserve");
    disk.deletes = false;
    db.assertFails(VACUUM, "58030");
    disk.deletes = true;
    assertVacuumMakesRoom();
  }

  @Test
  void withNothingToGiveUpItDeletesNothingAndSaysWhatToDo() throws SQLException {
    db.run("FLUSH CATALOG");
    disk.delete("reserve");
    disk.fill();
    long used = disk.used();
    db.assertFails(VACUUM, "53100", "Free about 256 KB");
    assertThat(disk.used()).isEqualTo(used);
  }
}
