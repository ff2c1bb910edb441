package dev.anabranch.storage.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ReadOnlyStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlayStoreTest {
  @TempDir Path folder;
  private final MemoryStore base = new MemoryStore();

  private OverlayStore overlay() {
    return new OverlayStore(new ReadOnlyStore(base), new Chunks(folder, 300_000));
  }

  @Test
  void deletionsAndReplacementsHideTheBase() {
    base.put("a/gone", new byte[1]);
    base.put("a/kept", new byte[2]);
    base.put("a/replaced", new byte[3]);
    try (OverlayStore overlay = overlay()) {
      overlay.delete("a/gone");
      overlay.put("a/replaced", new byte[4]);
      overlay.put("b", new byte[5]);
      assertThat(overlay.createIfAbsent("a/kept", new byte[6])).isFalse();
      assertThat(overlay.find("a/gone")).isEmpty();
      assertThat(overlay.list("a/").map(listed -> listed.key() + listed.size()))
          .containsExactlyInAnyOrder("a/kept2", "a/replaced4");
      assertThat(overlay.createIfAbsent("a/gone", new byte[7])).isTrue();
    }
  }

  @Test
  void anObjectLargerThanTheHeapShareReadsBackInAnyRange() throws IOException {
    Random random = new Random(1);
    byte[] content = new byte[1_000_000];
    random.nextBytes(content);
    try (OverlayStore overlay = overlay()) {
      try (OutputStream out = overlay.create("large")) {
        out.write(content[0]);
        out.write(content, 1, content.length - 1);
      }
      assertThat(overlay.read("large")).isEqualTo(content);
      ObjectStore.Reader reader = overlay.open("large");
      for (int i = 0; i < 50; i++) {
        int from = random.nextInt(content.length);
        byte[] range = new byte[random.nextInt(content.length - from)];
        reader.readFully(from, range, 0, range.length);
        assertThat(range).isEqualTo(Arrays.copyOfRange(content, from, from + range.length));
      }
    }
    assertThat(folder).isEmptyDirectory();
  }
}
