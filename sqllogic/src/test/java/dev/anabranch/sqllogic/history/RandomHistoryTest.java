package dev.anabranch.sqllogic.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
    Map<String, Integer> tally = new TreeMap<>();
    List<String> failures = new ArrayList<>();
    for (long seed = from; seed < from + count && failures.size() < MAX_FAILURES; seed++) {
      RandomHistory history = RandomHistory.of(seed);
      String heading = "\ncase history " + seed + "\n";
      history
          .run(tally)
          .ifPresent(failure -> failures.add(heading + history.shrink(failure) + "\n"));
      tally.merge("histories", 1, Integer::sum);
    }
    if (count != DEFAULT_HISTORIES) {
      tally.forEach((event, times) -> System.out.printf("%,9d  %s%n", times, event));
    }
    assertThat(String.join("", failures)).isEmpty();
    if (count >= DEFAULT_HISTORIES) {
      assertThat(tally)
          .containsKeys("merge done", "merge refused", "pick done", "revert done", "several bases");
    }
  }
}
