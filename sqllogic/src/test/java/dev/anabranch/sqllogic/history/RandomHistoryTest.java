package dev.anabranch.sqllogic.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Seeded histories, each step held to a model of the merge rules that shares no code with the
 * product. {@code -Dhistories=20000} runs more and prints what they reached; {@code
 * -Dhistories.from} moves the first seed. A failure shows a shrunken script.
 */
class RandomHistoryTest {
  private static final int DEFAULT_HISTORIES = 200;
  private static final int MAX_FAILURES = 10;

  @Test
  void theProductFollowsTheModel() {
    int count = Integer.getInteger("histories", DEFAULT_HISTORIES);
    long from = Long.getLong("histories.from", 0);
    Map<String, Integer> tally = new ConcurrentSkipListMap<>();
    List<String> failures = new CopyOnWriteArrayList<>();
    LongStream.range(from, from + count)
        .parallel()
        .filter(seed -> failures.size() < MAX_FAILURES)
        .forEach(seed -> run(seed, tally).ifPresent(failures::add));
    if (count != DEFAULT_HISTORIES) {
      tally.forEach((event, times) -> System.out.printf("%,9d  %s%n", times, event));
    }
    assertThat(String.join("", failures)).isEmpty();
    if (count >= DEFAULT_HISTORIES) {
      assertThat(tally)
          .containsKeys("merge done", "merge refused", "pick done", "revert done", "several bases")
          .containsKeys("vacuum", "refused as vacuumed")
          .containsKeys("overwrite counts once", "overwrite conflicts", "upsert counts once");
    }
  }

  private static Optional<String> run(long seed, Map<String, Integer> tally) {
    RandomHistory history = RandomHistory.of(seed);
    tally.merge("histories", 1, Integer::sum);
    return history
        .run(tally)
        .map(failure -> "\ncase history " + seed + "\n" + history.shrink(failure) + "\n");
  }
}
