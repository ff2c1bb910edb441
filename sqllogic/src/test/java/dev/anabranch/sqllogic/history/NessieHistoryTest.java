package dev.anabranch.sqllogic.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.nessie.Nessie;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The histories of {@link RandomHistoryTest}, with its properties, on a Nessie server. */
@Tag("servers")
class NessieHistoryTest {
  @Test
  void theProductFollowsTheModel(@TempDir Path folder) {
    Supplier<String> urls =
        () ->
            "jdbc:anabranch:%s?threads=1&nessie.uri=%s"
                .formatted(folder.resolve(UUID.randomUUID().toString()), Nessie.empty().uri());
    long from = Long.getLong("histories.from", 0);
    Map<String, Integer> tally = new TreeMap<>();
    for (long seed = from; seed < from + Integer.getInteger("histories", 10); seed++) {
      RandomHistory history = RandomHistory.of(seed, urls);
      assertThat(history.run(tally).map(history::shrink)).as("history %d", seed).isEmpty();
    }
    assertThat(tally).containsKey("merge done");
  }
}
