package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.VolatileDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The power fails before each sync of the disk store, and after each answer. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Its files have no inode to follow")
class PowerLossTest {
  @TempDir Path folder;

  @Test
  void warehouseThatWasBeingCreatedOpens() throws IOException, SQLException {
    VolatileDisk disk = new VolatileDisk(folder);
    Mounts.connect(disk.store()).close();
    for (Image image : distinct(disk.takePastRemains())) {
      try (Client client = Mounts.connect(image.inMemory())) {
        assertThat(client.run("SELECT count(*) FROM sys.log")).containsExactly("1");
      }
    }
  }

  @Test
  void changeIsWholeOrAbsentAndThereOnceAcknowledged() throws IOException, SQLException {
    VolatileDisk disk = new VolatileDisk(folder);
    try (Client client = Mounts.connect(disk.store())) {
      client.runAll(Workload.SET_UP);
      disk.takePastRemains();
      for (Workload workload : Workload.values()) {
        List<String> before = Workload.contents(client);
        workload.run(client);
        List<Image> acknowledged = distinct(disk.remainsNow());
        List<String> after = Workload.contents(client);
        List<Image> during = distinct(disk.takePastRemains());
        // On a slow machine, an idle database may have flushed already.
        if (workload != Workload.FLUSH) {
          assertThat(during).as("what %s synced", workload).isNotEmpty();
        }
        for (Image image : during) {
          assertThat(Workload.contents(image.inMemory()))
              .as("during %s", workload)
              .isIn(before, after);
        }
        for (Image image : acknowledged) {
          assertThat(Workload.contents(image.inMemory())).as("after %s", workload).isEqualTo(after);
        }
      }
    }
  }

  @Test
  void sharedRecordAndTheFlushesAfterItLoseNothing() throws IOException, SQLException {
    VolatileDisk disk = new VolatileDisk(folder);
    int commitsBefore;
    try (Client client = Mounts.connect(disk.store())) {
      client.runAll(Workload.SET_UP);
      commitsBefore = SharedCommits.commits(client);
    }
    List<Map<String, byte[]>> during;
    List<Map<String, byte[]>> acknowledged = new ArrayList<>();
    try (SharedCommits writers = new SharedCommits(disk.store())) {
      assertThat(writers.run(first -> disk.takePastRemains())).containsOnly("");
      during = disk.takePastRemains();
      acknowledged.addAll(disk.remainsNow());
    }
    acknowledged.addAll(disk.takePastRemains());
    acknowledged.addAll(disk.remainsNow());
    assertThat(landed(during, commitsBefore)).contains(0);
    assertThat(landed(acknowledged, commitsBefore)).containsOnly(SharedCommits.WRITERS);
  }

  /** How many of the writers' rows each image has. */
  private static List<Integer> landed(List<Map<String, byte[]>> remains, int commitsBefore)
      throws SQLException {
    List<Integer> counts = new ArrayList<>();
    for (Image image : distinct(remains)) {
      try (Client client = Mounts.connect(image.inMemory())) {
        counts.add(SharedCommits.landed(client, commitsBefore).size());
        client.run("CHECK CATALOG");
      }
    }
    return counts;
  }

  @Test
  void recordThatCouldNotBeSyncedIsNotAcknowledged() throws IOException, SQLException {
    VolatileDisk disk = new VolatileDisk(folder);
    try (Client client = Mounts.connect(disk.store())) {
      disk.failSyncsOf("log/0");
      client.assertFails("CREATE SCHEMA s", "40003", "sys.reflog");
    }
  }

  /** Leaves out the images that differ only in temporary files. */
  private static List<Image> distinct(List<Map<String, byte[]>> remains) {
    Set<Set<String>> seen = new HashSet<>();
    List<Image> images = new ArrayList<>();
    for (Map<String, byte[]> files : remains) {
      Set<String> shape =
          files.keySet().stream()
              .filter(key -> !key.endsWith(".tmp"))
              .map(key -> key + files.get(key).length)
              .collect(Collectors.toSet());
      if (seen.add(shape)) {
        images.add(new Image(files));
      }
    }
    return images;
  }
}
