package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.hdfs.HdfsServer;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.s3.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whichever call of the store goes wrong, a change is whole or absent, as the caller was told. */
class FaultSweepTest {
  private static final int EVERY_CALL = Fault.values().length;
  private static final int SOME_CALLS = 5 * EVERY_CALL;

  /** Restoring the warehouse for a trial is slowest on HDFS. */
  private static final int FEW_CALLS = 12 * EVERY_CALL;

  @ParameterizedTest
  @EnumSource
  void inMemory(Workload workload) throws SQLException {
    Sweep.run(new MemoryStore(), workload, EVERY_CALL);
  }

  @Test
  void sharedRecordInMemory() throws SQLException {
    Sweep.runShared(new MemoryStore(), EVERY_CALL);
  }

  @Test
  void commitThatLandedInDoubtCanBeFlushedByItsWriter() throws SQLException {
    AtomicBoolean repliesAreLost = new AtomicBoolean();
    ObjectStore store =
        new InterceptedStore(Workload.start().inMemory()) {
          @Override
          protected <T> T call(Kind kind, String key, Supplier<T> effect) {
            T answer = effect.get();
            if (kind == Kind.PUBLISH && repliesAreLost.get()) {
              throw failure(kind, key);
            }
            return answer;
          }
        };
    try (Client client = Mounts.connect(store)) {
      repliesAreLost.set(true);
      Client.assertFails(() -> Workload.INSERT.run(client), "40003");
      repliesAreLost.set(false);
      client.run("FLUSH CATALOG");
      assertThat(client.run("FLUSH CATALOG")).containsExactly("true|Flushed 0 tables");
      assertThat(Workload.contents(client)).isEqualTo(Workload.INSERT.outcomes().after());
    }
  }

  @Test
  @Tag("servers")
  void onDisk(@TempDir Path folder) throws SQLException {
    sweep(folder.toString(), Map.of(), SOME_CALLS);
  }

  @Test
  @Tag("servers")
  void onS3() throws Exception {
    try (S3Server server = new S3Server()) {
      sweep(server.newLocation(), server.properties(), SOME_CALLS);
    }
  }

  @Test
  @Tag("servers")
  void onHdfs(@TempDir Path folder) throws IOException, SQLException {
    try (HdfsServer server = new HdfsServer(folder)) {
      sweep(server.newLocation(), Map.of(), FEW_CALLS);
    }
  }

  private static void sweep(String location, Map<String, String> properties, int stride)
      throws SQLException {
    try (ObjectStore store = ObjectStores.open(location, new Settings(location, properties))) {
      for (Workload workload : Workload.values()) {
        Sweep.run(store, workload, stride);
      }
      Sweep.runShared(store, stride);
    }
  }
}
