package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * A file stays loaded when it moves with the warehouse, and when the warehouse moves without it.
 */
class MovedProjectTest {
  @TempDir Path folder;

  private Database open(String project) throws SQLException {
    return Database.open("jdbc:anabranch:" + folder.resolve(project + "/lake"), Map.of());
  }

  private long load(String project, String inbox) throws SQLException {
    try (Database lake = open(project)) {
      lake.run("CREATE TABLE IF NOT EXISTS t (id INT)");
      return lake.count("COPY INTO t FROM '" + folder.resolve(inbox) + "/'");
    }
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aFileIsKnownByItsPlaceBesideTheWarehouse() throws Exception {
    write("a/inbox/mon/x.csv", "id\n1\n");
    write("shared/x.csv", "id\n1\n");
    assertThat(load("a", "a/inbox") + load("a", "shared")).isEqualTo(2);

    Files.move(folder.resolve("a"), Files.createDirectory(folder.resolve("deep")).resolve("b"));
    Files.setLastModifiedTime(folder.resolve("deep/b/inbox/mon/x.csv"), FileTime.fromMillis(0));
    assertThat(load("deep/b", "deep/b/inbox") + load("deep/b", "shared")).isZero();
    write("deep/b/inbox/tue/x.csv", "id\n1\n");
    assertThat(load("deep/b", "deep/b/inbox")).isOne();

    Files.move(folder.resolve("deep/b"), folder.resolve("c"));
    assertThat(load("c", "c/inbox")).isZero();
    write("c/inbox/tue/x.csv", "id\n1\n2\n");
    try (Database lake = open("c")) {
      lake.refuses("COPY INTO t FROM '" + folder + "/c/inbox/'", "22", "has changed");
    }
  }

  @Test
  void theWarehouseMayMoveAwayAfterTheProjectHas() throws Exception {
    write("a/inbox/x.csv", "id\n1\n");
    assertThat(load("a", "a/inbox")).isOne();
    Files.move(folder.resolve("a"), folder.resolve("b"));
    Files.move(
        folder.resolve("b/lake"), Files.createDirectory(folder.resolve("c")).resolve("lake"));
    assertThat(load("c", "b/inbox")).isZero();
    write("d/inbox/x.csv", "id\n2\n");
    assertThat(load("c", "d/inbox")).isOne();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Links need a privilege there")
  void aLinkToALoadedFileIsThatFile() throws Exception {
    write("elsewhere/x.csv", "id\n1\n");
    Path inbox = Files.createDirectories(folder.resolve("a/inbox"));
    Files.createSymbolicLink(inbox.resolve("mounted"), folder.resolve("elsewhere"));
    assertThat(load("a", "a/inbox")).isOne();
    Files.createSymbolicLink(inbox.resolve("latest"), folder.resolve("elsewhere"));
    Files.createSymbolicLink(inbox.resolve("current.csv"), folder.resolve("elsewhere/x.csv"));
    assertThat(load("a", "a/inbox") + load("a", "elsewhere")).isZero();
  }

  @Test
  void oneFileLoadedBeforeAndAfterAMoveDoesNotMergeTwice() throws Exception {
    write("a/inbox/x.csv", "id\n1\n");
    try (Database lake = open("a")) {
      lake.run(
          "CREATE TABLE t (id INT)",
          "CREATE BRANCH b",
          "COPY INTO t AT BRANCH b FROM '" + folder + "/a/inbox/'");
    }
    Files.move(folder.resolve("a"), folder.resolve("c"));
    assertThat(load("c", "c/inbox")).isOne();
    try (Database lake = open("c")) {
      lake.refuses("MERGE BRANCH b", "VC001", "both sides loaded");
    }
  }
}
