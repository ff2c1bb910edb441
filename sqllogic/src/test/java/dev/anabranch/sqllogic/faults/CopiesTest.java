package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copied or moved warehouse is whole, and has nothing to do with the place that it came from. */
class CopiesTest {
  @TempDir Path folder;
  private Path original;

  @BeforeEach
  void writeTheOriginal() throws SQLException {
    original = folder.resolve("original");
    try (Client client = connect(original)) {
      client.runAll(Workload.SET_UP);
    }
  }

  private static Client connect(Path location) throws SQLException {
    return new Client(location.toString(), Map.of());
  }

  @Test
  void workOnACopyLeavesTheOriginalAlone() throws IOException, SQLException {
    Map<Path, String> before = Folders.contents(original);
    try (Client first = connect(original);
        Client second = connect(Folders.copy(original, folder.resolve("a copy, 100%")))) {
      assertThat(Workload.contents(second)).isEqualTo(Workload.contents(first));
      doEverything(second);
      assertThat(Workload.contents(first)).isEqualTo(Workload.INSERT.outcomes().before());
    }
    assertThat(Folders.contents(original)).isEqualTo(before);
  }

  @Test
  void copyOutlivesAVacuumOfTheOriginal() throws IOException, SQLException {
    Path copy = Folders.copy(original, folder.resolve("copy"));
    try (Client client = connect(original)) {
      client.run("DROP BRANCH dev; DROP TABLE accounts; VACUUM CATALOG RETAIN 0 SECONDS");
    }
    try (Client client = connect(copy)) {
      assertThat(Workload.contents(client)).isEqualTo(Workload.INSERT.outcomes().before());
    }
  }

  @Test
  void movedWarehouseWorksOn() throws IOException, SQLException {
    try (Client client = connect(Files.move(original, folder.resolve("moved")))) {
      doEverything(client);
    }
    assertThat(original).doesNotExist();
  }

  private static void doEverything(Client client) throws SQLException {
    for (Workload workload : Workload.values()) {
      workload.run(client);
    }
    assertThat(client.run("SELECT id, balance FROM accounts ORDER BY id"))
        .containsExactly("1|5", "2|21", "3|30", "5|50", "7|70", "8|80");
    assertThat(client.run("SELECT sum(amount) FROM transfers")).containsExactly("18011");
    assertThat(client.run("CHECK CATALOG").get(0)).contains("All is sound");
  }
}
