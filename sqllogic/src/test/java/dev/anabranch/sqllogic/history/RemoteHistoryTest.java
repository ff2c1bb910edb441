package dev.anabranch.sqllogic.history;

import dev.anabranch.sqllogic.history.RandomHistory.Setting;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The histories of {@link RandomHistoryTest}, in three warehouses that push and pull. */
class RemoteHistoryTest {
  @Test
  void theProductFollowsTheModel(@TempDir Path folder) {
    Supplier<String> urls =
        () -> "jdbc:anabranch:%s?threads=1".formatted(folder.resolve(UUID.randomUUID().toString()));
    HistoryRuns.run(
        4,
        seed ->
            RandomHistory.of(
                seed, urls, seed % 4 == 3 ? Setting.THREE_WITH_IDENTITY : Setting.THREE_WAREHOUSES),
        "pull that merges",
        "pull that only moves",
        "push done");
  }
}
