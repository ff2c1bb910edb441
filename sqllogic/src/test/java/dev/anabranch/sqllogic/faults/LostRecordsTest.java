package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The newest log records are gone, and only the names of table files still tell of them. */
class LostRecordsTest {
  private final MemoryStore store = new MemoryStore();

  @Test
  void aCheckNamesTheRecordAndAVacuumDeletesNothing() throws SQLException {
    try (Client client = Mounts.connect(store)) {
      client.run("CREATE TABLE a (n INT); CREATE TABLE b (n INT); CREATE TABLE c (n INT)");
    }
    List.of("log/hint", "log/0/000000000002", "log/0/000000000003").forEach(store::delete);
    Set<String> left = Image.of(store).files().keySet();

    try (Client client = Mounts.connect(store)) {
      client.assertFails("CHECK CATALOG", "58", "log/0/000000000002", "/w2-");
      client.assertFails("VACUUM CATALOG RETAIN 0 SECONDS", "58", "log/0/000000000002");
    }
    assertThat(Image.of(store).files().keySet()).isEqualTo(left);
  }

  @Test
  void aSandboxDoesNotTakeLaterWritesForLostRecords() throws SQLException {
    String location = Mounts.mount(store);
    try (Client writer = new Client(location, Map.of());
        Client sandbox = new Client(location, Map.of("sandbox", "s"))) {
      for (int tag = 0; tag < 256; tag++) {
        writer.run("CREATE TAG t" + tag);
      }
      writer.run("CREATE TABLE a (n INT)");

      assertThat(sandbox.run("CHECK CATALOG").get(0)).contains("All is sound");
      sandbox.run("SHUTDOWN");
    } finally {
      Mounts.unmount(location);
    }
  }
}
