package dev.anabranch.sqllogic.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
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
 * -Dhistories.from} moves the first seed, and {@code -Dhistories.twins=1} runs each history that
 * flushes again with no flush. A failure shows a shrunken script.
 */
class RandomHistoryTest {
  private static final int DEFAULT_HISTORIES = 200;
  private static final int MAX_FAILURES = 10;
  private static final int TWIN_EVERY = Integer.getInteger("histories.twins", 5);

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

  /** The model leaves some merges open, so some histories are also compared with their twins. */
  private static Optional<String> run(long seed, Map<String, Integer> tally) {
    Flushes flushes = Flushes.values()[Math.floorMod(seed, Flushes.values().length)];
    RandomHistory history = RandomHistory.of(seed).with(flushes);
    String title = "\ncase history " + seed + ", flushed " + flushes + "\n";
    tally.merge("histories", 1, Integer::sum);
    List<String> answers = new ArrayList<>();
    Optional<String> failure =
        history.run(tally, answers).map(found -> title + history.shrink(found) + "\n");
    if (failure.isPresent() || flushes == Flushes.NEVER || seed % TWIN_EVERY != 0) {
      return failure;
    }
    tally.merge("twins", 1, Integer::sum);
    List<String> unflushed = new ArrayList<>();
    RandomHistory twin = history.with(Flushes.NEVER);
    return twin.run(new HashMap<>(), unflushed)
        .map(found -> twin.shrink(found).toString())
        .or(() -> difference(answers, unflushed))
        .map(found -> title + "Its twin that never flushes:\n" + found + "\n");
  }

  private static Optional<String> difference(List<String> flushed, List<String> unflushed) {
    int at = Arrays.mismatch(flushed.toArray(), unflushed.toArray());
    // A flush can leave OPTIMIZE nothing to commit, and main~1 is another commit from then on.
    return at < 0 || unflushed.get(at - 2).startsWith("OPTIMIZE")
        ? Optional.empty()
        : Optional.of(
            String.join("\n", unflushed.subList(0, at + 1)) + "\nwith flushes: " + flushed.get(at));
  }
}
