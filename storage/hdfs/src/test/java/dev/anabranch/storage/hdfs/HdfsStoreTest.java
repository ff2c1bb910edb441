package dev.anabranch.storage.hdfs;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreContract;
import dev.anabranch.storage.object.ObjectStores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsStoreTest extends ObjectStoreContract {
  private static HdfsServer server;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    server = new HdfsServer(folder);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  protected Settings newLocation() {
    return new Settings(server.newLocation(), Map.of());
  }

  @Test
  void locationWithNoHostTakesHadoopsDefault() {
    Settings settings = new Settings("", Map.of("hadoop.fs.defaultFS", server.address()));
    try (ObjectStore store = ObjectStores.open("hdfs:///lake", settings)) {
      assertThat(store.root()).isEqualTo(server.address() + "/lake");
    }
    Settings local = new Settings("", Map.of("hadoop.fs.defaultFS", "file:///"));
    assertFails(
        SqlState.INVALID_ARGUMENT, "no host", () -> ObjectStores.open("hdfs:///lake", local));
  }

  @Test
  void nameThatHdfsForbidsIsRefused() {
    try (ObjectStore store = ObjectStores.open(server.newLocation(), newLocation())) {
      assertFails(SqlState.INVALID_ARGUMENT, "12:00.csv", () -> store.describe("12:00.csv"));
    }
  }
}
