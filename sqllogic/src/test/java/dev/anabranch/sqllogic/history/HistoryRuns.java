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
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * Runs seeded histories. {@code -Dhistories=20000} runs more and prints what they reached; {@code
 * -Dhistories.from} moves the first seed, and {@code -Dhistories.twins=1} runs each history that
 * flushes again with no flush. A failure shows a shrunken script, which takes time; {@code
 * -Dhistories.whole=true} shows it as it ran.
 */
final class HistoryRuns {
  private static final int MAX_FAILURES = 10;
  private static final int TWIN_EVERY = Integer.getInteger("histories.twins", 5);

  private HistoryRuns() {}

  /** Fails if a history does, or if as many as usual do not reach all of these events. */
  static void run(int usual, LongFunction<RandomHistory> histories, String... events) {
    int count = Integer.getInteger("histories", usual);
    long from = Long.getLong("histories.from", 0);
    Map<String, Integer> tally = new ConcurrentSkipListMap<>();
    List<String> failures = new CopyOnWriteArrayList<>();
    LongStream.range(from, from + count)
        .parallel()
        .filter(seed -> failures.size() < MAX_FAILURES)
        .forEach(
            seed ->
                run(seed, histories.apply(seed), tally)
                    .ifPresent(
                        failure -> {
                          System.out.println(failure);
                          failures.add(failure);
                        }));
    if (count != usual) {
      tally.forEach((event, times) -> System.out.printf("%,9d  %s%n", times, event));
    }
    assertThat(String.join("", failures)).isEmpty();
    if (count >= usual) {
      assertThat(tally).containsKeys(events);
    }
  }

  /** The model leaves some merges open, so some histories are also compared with their twins. */
  private static Optional<String> run(long seed, RandomHistory plain, Map<String, Integer> tally) {
    Flushes flushes = Flushes.values()[Math.floorMod(seed, Flushes.values().length)];
    RandomHistory history = plain.with(flushes);
    String title = "\ncase history " + seed + ", flushed " + flushes + "\n";
    tally.merge("histories", 1, Integer::sum);
    List<String> answers = new ArrayList<>();
    Optional<String> failure =
        history.run(tally, answers).map(found -> title + history.shrink(found) + "\n");
    if (failure.isPresent()
        || flushes == Flushes.NEVER
        || seed % TWIN_EVERY != 0
        || plain.setting() == RandomHistory.Setting.THREE_WITH_IDENTITY) {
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
