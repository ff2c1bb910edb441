package dev.anabranch.storage.object;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WriteGroupTest {
  private final IoPool ioPool = IoPool.open();
  private final MemoryStore objects = new MemoryStore();
  private final CompletableFuture<Void> gate =
      new CompletableFuture<Void>().orTimeout(1, TimeUnit.MINUTES);
  private final WriteGroup group =
      new WriteGroup(
          new ForwardingStore(objects) {
            @Override
            protected ObjectStore storeOf(String key) {
              gate.join();
              if (key.equals("bad")) {
                throw SqlState.DISK_FULL.error("No room for bad");
              }
              return objects;
            }

            @Override
            public void delete(String key) {
              objects.delete(key);
            }
          },
          ioPool);

  @AfterEach
  void close() {
    ioPool.close();
  }

  private void create(String key, byte[] content) throws IOException {
    try (OutputStream out = group.create(key)) {
      out.write(content[0]);
      out.write(content, 1, content.length - 1);
    }
  }

  @Test
  void smallWritesDoNotWaitForEachOther() throws IOException {
    create("a", new byte[] {1, 2});
    group.put("b", new byte[] {3});
    assertThat(objects.list("")).isEmpty();
    gate.complete(null);
    assertThat(group.read("a")).containsExactly(1, 2);
    group.await();
    assertThat(objects.read("b")).containsExactly(3);
  }

  @Test
  void largeObjectIsStreamed() throws IOException {
    byte[] content = new byte[1 << 20];
    new Random(1).nextBytes(content);
    gate.complete(null);
    create("large", content);
    assertThat(objects.read("large")).isEqualTo(content);
  }

  @Test
  void failureLastsUntilItsObjectIsGivenUp() throws IOException {
    create("bad", new byte[1]);
    create("good", new byte[1]);
    gate.complete(null);
    assertFails(SqlState.DISK_FULL, "bad", group::await);
    assertThat(objects.size("good")).isPresent();
    assertFails(SqlState.DISK_FULL, "bad", group::await);
    assertFails(SqlState.DISK_FULL, "bad", () -> group.read("bad"));
    group.delete("bad");
    group.await();
  }

  @Test
  void deleteComesAfterTheWrite() throws IOException {
    create("a", new byte[1]);
    gate.completeOnTimeout(null, 20, TimeUnit.MILLISECONDS);
    group.delete("a");
    ioPool.close();
    assertThat(objects.list("")).isEmpty();
  }
}
