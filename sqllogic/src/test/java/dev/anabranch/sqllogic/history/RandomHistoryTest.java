package dev.anabranch.sqllogic.history;

import org.junit.jupiter.api.Test;

/**
 * Seeded histories, each step held to a model of the merge rules that shares no code with the
 * product. {@link HistoryRuns} has the properties that choose them.
 */
class RandomHistoryTest {
  @Test
  void theProductFollowsTheModel() {
    HistoryRuns.run(
        200,
        RandomHistory::of,
        "merge done",
        "merge refused",
        "pick done",
        "revert done",
        "several bases",
        "vacuum",
        "refused as vacuumed",
        "overwrite counts once",
        "overwrite conflicts",
        "upsert counts once");
  }
}
