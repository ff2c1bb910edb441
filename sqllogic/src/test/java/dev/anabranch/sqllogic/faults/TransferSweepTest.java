package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.s3.S3Server;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whichever call of either store goes wrong, a push or a clone is whole or absent. */
class TransferSweepTest {
  private static final int FAULTS = Fault.values().length;

  /** Which of the two stores fails. */
  private enum Side {
    SOURCE,
    TARGET
  }

  @Test
  void inMemory() throws SQLException {
    sweep(new MemoryStore(), 12 * FAULTS);
  }

  @Test
  @Tag("servers")
  void onDisk(@TempDir Path folder) throws SQLException {
    sweep(ObjectStores.open(folder.toString(), new Settings("mem:", Map.of())), 3 * FAULTS);
  }

  @Test
  @Tag("servers")
  void onS3() throws Exception {
    try (S3Server server = new S3Server()) {
      String location = server.newLocation();
      try (ObjectStore store =
          ObjectStores.open(location, new Settings(location, server.properties()))) {
        sweep(store, 8 * FAULTS);
      }
    }
  }

  /** {@code store} is that of the side which fails. The other is in memory. */
  private static void sweep(ObjectStore store, int stride) throws SQLException {
    List<String> expected = contents(Workload.start().inMemory());
    for (Side side : Side.values()) {
      Sweep.run(stride, 1, (fault, call) -> trial(store, side, true, fault, call, expected));
      Sweep.run(stride, 2, (fault, call) -> trial(store, side, false, fault, call, expected));
    }
  }

  private static boolean trial(
      ObjectStore store, Side side, boolean isPush, Fault fault, int call, List<String> expected)
      throws SQLException {
    Image.clear(store);
    ObjectStore source = side == Side.SOURCE ? store : new MemoryStore();
    ObjectStore target = side == Side.TARGET ? store : new MemoryStore();
    Workload.start().restore(source);
    List<String> empty = contents(target);
    FaultyStore faulty = new FaultyStore(store);
    boolean remoteFails = isPush == (side == Side.TARGET);
    String remote = Mounts.mount(remoteFails ? faulty : isPush ? target : source);
    try (Client client = Mounts.connect(!remoteFails ? faulty : isPush ? source : target)) {
      if (isPush) {
        client.run("CREATE REMOTE origin '" + remote + "'");
      }
      String sql = isPush ? "PUSH BRANCH main TO origin" : "CLONE FROM '" + remote + "'";
      faulty.arm(fault, call, Thread.currentThread());
      SQLException failure = attempt(client, sql);
      Optional<String> hit = faulty.recover();
      String story =
          "%s, %s of the %s at call %d (%s) gave %s"
              .formatted(sql, fault, side, call, hit.orElse("none"), failure);
      List<String> found = contents(target);
      if (failure == null) {
        assertThat(found).as(story).isEqualTo(expected);
      } else {
        assertThat(failure.getSQLState()).as(story).isIn(Sweep.states(fault));
        assertThat(found)
            .as(story)
            .isIn(
                failure.getSQLState().equals("40003") ? List.of(empty, expected) : List.of(empty));
      }
      if (found.equals(empty)) {
        assertThat((Throwable) attempt(client, sql)).as("%s, run again", story).isNull();
        assertThat(contents(target)).as("%s, run again", story).isEqualTo(expected);
      }
      return hit.isPresent();
    } finally {
      Mounts.unmount(remote);
    }
  }

  private static SQLException attempt(Client client, String sql) {
    try {
      client.run(sql);
      return null;
    } catch (SQLException e) {
      return e;
    }
  }

  /** The history and the rows of main, once all files have been checked. */
  private static List<String> contents(ObjectStore store) throws SQLException {
    try (Client client = Mounts.connect(store)) {
      client.run("CHECK CATALOG");
      List<String> lines = client.run("SELECT commitHash FROM sys.log");
      if (lines.size() > 1) {
        lines.addAll(client.run("SELECT * FROM accounts ORDER BY id"));
        lines.addAll(client.run("SELECT * FROM transfers ORDER BY amount"));
      }
      return lines;
    }
  }
}
