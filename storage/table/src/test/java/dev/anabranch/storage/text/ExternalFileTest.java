package dev.anabranch.storage.text;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ExternalFileTest {
  private final ObjectStore store =
      new ForwardingStore(new MemoryStore()) {
        @Override
        public boolean hasContentVersions() {
          return true;
        }
      };

  @Test
  void aSecondPassReadsWhatTheFirstDidOrFails() {
    store.put("a.csv", new byte[] {1});
    ExternalFile file = new ExternalFile(store, store.describe("a.csv").orElseThrow());
    assertThat(file.checksum(new Cancellation())).isEqualTo(file.checksum(new Cancellation()));

    store.put("a.csv", new byte[] {2});

    assertFails(SqlState.SOURCE_CHANGED, "a.csv", () -> file.checksum(new Cancellation()));
  }

  @Test
  void onS3AStampTellsApartTwoWritesOfOneSecond() {
    ExternalFile first =
        new ExternalFile(store, new ObjectStore.Listed("a", 1, Instant.EPOCH, "x"));
    ExternalFile next = new ExternalFile(store, new ObjectStore.Listed("a", 1, Instant.EPOCH, "y"));

    assertThat(first.hasStamp(first.stamp())).isTrue();
    assertThat(next.hasStamp(first.stamp())).isFalse();
    assertThat(first.hasStamp("1 1970-01-01T00:00:00Z")).as("as release 1 wrote it").isTrue();
  }
}
