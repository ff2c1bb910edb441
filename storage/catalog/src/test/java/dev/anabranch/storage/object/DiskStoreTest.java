package dev.anabranch.storage.object;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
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
  @DisabledOnOs(OS.WINDOWS)
  void stagedFileGoesThroughALinkAndKeepsThePermissions() throws IOException {
    Set<PosixFilePermission> mine = PosixFilePermissions.fromString("rw-------");
    Path file = Files.setPosixFilePermissions(Files.writeString(folder.resolve("a"), "old"), mine);
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);

    try (StagedObject staged = new DiskStore(folder, new Disk()).stage("link")) {
      staged.content().write('x');
      staged.publish();
    }

    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent("x");
    assertThat(Files.getPosixFilePermissions(file)).isEqualTo(mine);
  }

  @Test
  void fileRewrittenInPlaceIsAnotherVersionEvenWithItsOldTime() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    ObjectStore store = new DiskStore(folder, new Disk());
    ObjectStore.Listed listed = store.describe("a").orElseThrow();
    assumeTrue(Files.getFileStore(file).supportsFileAttributeView("unix"));
    Object changed = Files.getAttribute(file, "unix:ctime");

    // The kernel's clock for files moves in steps.
    while (Files.getAttribute(file, "unix:ctime").equals(changed)) {
      Files.setLastModifiedTime(Files.writeString(file, "new"), FileTime.from(listed.modified()));
    }

    try (ObjectStore.Reader reader = store.open(listed)) {
      assertFails(SqlState.SOURCE_CHANGED, "changed", () -> reader.readFully(0, new byte[1], 0, 1));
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
    assertFails(
        SqlState.INVALID_ARGUMENT, "'ftp:'", () -> ObjectStores.open("ftp:x", newLocation()));
    assertFails(
        SqlState.INVALID_ARGUMENT,
        "anabranch-all.jar",
        () -> ObjectStores.open("hdfs:///x", newLocation()));
  }
}
