package dev.anabranch.storage.object;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ImitatedFileSystem.Call;
import dev.anabranch.storage.object.ImitatedFileSystem.Rules;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The disk store on imitations of Windows, and of the disks that desktops mount. */
class DesktopDiskTest {
  private static final byte[] OLD = {1};
  private static final byte[] NEW = {2};

  @TempDir Path folder;

  private final List<String> calls = new ArrayList<>();

  private void record(Call call, Path path) {
    calls.add(call + " " + folder.relativize(path));
  }

  private Path onWindows(Rules more) {
    return new ImitatedFileSystem(
            "\\",
            (call, path) -> {
              if (call == Call.OPEN_TO_SYNC && Files.isDirectory(path)) {
                throw new AccessDeniedException(path.toString());
              }
              more.check(call, path);
            })
        .wrap(folder);
  }

  private static ObjectStore storeAt(Path root) {
    return new DiskStore(root, Disk.of(root));
  }

  private ObjectStore hastyWindows(Rules rules) {
    return new DiskStore(onWindows(rules), new WindowsDisk(Duration.ZERO));
  }

  private static void writeInEveryWay(ObjectStore store) throws IOException {
    assertThat(store.createIfAbsent("log/a", OLD)).isTrue();
    store.put("b", OLD);
    try (StagedObject staged = store.stage("b")) {
      staged.content().write(NEW);
      staged.publish();
    }
  }

  @Test
  void onWindowsEachNewNameIsFlushedBeforeTheWriteReturns() throws IOException {
    ObjectStore store = storeAt(onWindows(this::record));
    writeInEveryWay(store);
    // The file may be that of an earlier try, whose flush failed.
    assertThat(store.createIfAbsent("log/a", NEW)).isFalse();
    assertThat(calls)
        .filteredOn(call -> !call.startsWith("READ"))
        .containsExactly(
            "LINK log/a",
            "OPEN_TO_SYNC log/a",
            "RENAME b",
            "OPEN_TO_SYNC b",
            "RENAME b",
            "OPEN_TO_SYNC b",
            "LINK log/a",
            "OPEN_TO_SYNC log/a");
  }

  @Test
  void aLinkThatCannotBeFlushedIsInDoubtUnlessItIsAnotherUsers() {
    ObjectStore store =
        hastyWindows(
            (call, path) -> {
              if (call == Call.OPEN_TO_SYNC) {
                throw new AccessDeniedException(path.toString());
              }
            });
    assertFails(SqlState.OUTCOME_UNKNOWN, "may yet", () -> store.createIfAbsent("a", OLD));
    assertThat(store.createIfAbsent("a", NEW)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void onWindowsAFileThatIsHeldForAWhileIsWaitedFor(Call refused) throws IOException {
    AtomicInteger tries = new AtomicInteger();
    ObjectStore store =
        storeAt(
            onWindows(
                (call, path) -> {
                  int tried =
                      call == refused && !path.getFileName().toString().startsWith(".")
                          ? tries.incrementAndGet()
                          : 0;
                  if (tried % 3 == 1) {
                    throw new AccessDeniedException(path.toString());
                  } else if (tried % 3 == 2) {
                    throw new FileSystemException(
                        path.toString(), null, "Die Datei wird verwendet");
                  }
                }));
    writeInEveryWay(store);
    assertThat(store.read("b")).isEqualTo(NEW);
    store.delete("b");
    assertThat(store.list("").map(ObjectStore.Listed::key)).containsExactly("log/a");
    assertThat(tries).hasValueGreaterThanOrEqualTo(3);
  }

  @Test
  void aFileThatStaysHeldKeepsItsContent() throws IOException {
    Files.write(folder.resolve("a"), OLD);
    ObjectStore store =
        hastyWindows(
            (call, path) -> {
              if (call == Call.RENAME) {
                throw new FileSystemException(path.toString(), null, "It is in use");
              }
            });
    assertFails(SqlState.IO_ERROR, "in use", () -> store.put("a", NEW));
    assertThat(store.read("a")).isEqualTo(OLD);
    assertThat(store.list("")).hasSize(1);
  }

  /** Linux answers the sync of this device with EINVAL. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void whereAFolderCannotBeSyncedTheFileIsInstead() throws IOException {
    ImitatedFileSystem share = new ImitatedFileSystem("/", this::record);
    share.syncFoldersLike(Path.of("/dev/null"));
    ObjectStore store = storeAt(share.wrap(folder));
    writeInEveryWay(store);
    store.create("data/c").close();
    assertThat(calls).containsSequence("LINK log/a", "OPEN_TO_SYNC log", "OPEN_TO_SYNC log/a");
    assertThat(store.list("")).hasSize(3);
  }

  /** As Linux, macOS and Windows put it. */
  @ParameterizedTest
  @ValueSource(
      strings = {"Operation not permitted", "Operation not supported", "Incorrect function"})
  void aDiskWithNoHardLinksIsToldSo(String words) {
    ObjectStore store =
        storeAt(
            new ImitatedFileSystem(
                    "/",
                    (call, path) -> {
                      if (call == Call.LINK) {
                        throw new FileSystemException(path.toString(), null, words);
                      }
                    })
                .wrap(folder));
    assertFails(
        SqlState.IO_ERROR,
        "hard link could not be made (" + words,
        () -> store.createIfAbsent("a", OLD));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void whatDesktopsLeaveInAFolderIsNoContent() throws IOException {
    for (String name :
        List.of(
            "desktop.ini",
            "in/Desktop.ini",
            "in/Thumbs.db",
            "in/.DS_Store",
            "Icon\r",
            "$RECYCLE.BIN/a",
            ".Trashes/a")) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.write(folder.resolve(name), OLD);
    }
    assertThat(storeAt(folder).list("")).isEmpty();
    assertThat(storeAt(folder).listFolder("in/", key -> true).files()).isEmpty();
    Warehouse.open(TestWarehouses.settings(folder.toString())).close();
    assertThat(folder.resolve("anabranch.json")).exists();
    assertThat(folder.resolve("desktop.ini")).exists();
  }
}
