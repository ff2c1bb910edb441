package dev.anabranch.storage.object;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskStoreTest extends ObjectStoreContract {
  @TempDir Path folder;

  @Override
  protected Settings newLocation() {
    return TestWarehouses.settings(folder.resolve("new/lake").toString());
  }

  @Test
  void fileLocationsNameTheSameFolder() {
    for (String prefix : List.of("", "file:", "file://", "file://localhost")) {
      assertThat(ObjectStores.open(prefix + folder + "/", newLocation()).root())
          .isEqualTo(folder.toString());
    }
  }

  @Test
  void fileIsNoFolder() throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "mine");
    assertFails(
        SqlState.CANNOT_CONNECT,
        "not a folder",
        () -> Warehouse.open(TestWarehouses.settings(file.toString())));
    assertThat(file).hasContent("mine");
  }

  @Test
  void unknownKindsOfLocationAreNamed() {
    assertFails(SqlState.CANNOT_CONNECT, "'ftp:'", () -> ObjectStores.open("ftp:x", newLocation()));
    assertFails(
        SqlState.CANNOT_CONNECT,
        "anabranch-all.jar",
        () -> ObjectStores.open("hdfs:///x", newLocation()));
  }
}
