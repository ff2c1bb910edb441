package dev.anabranch.storage.version;

import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.commit;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.object.CountingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Walks that skip find what those that read every commit do. */
class SkipPointersTest {
  private final CountingStore store = new CountingStore(new MemoryStore());
  private final Warehouse warehouse = TestWarehouses.in(store);
  private final VersionStore versions = warehouse.versions();
  private final List<Commit> commits = new ArrayList<>();

  private void grow(String branch, int count) {
    for (int i = 0; i < count; i++) {
      SchemaEntry schema = new SchemaEntry("s", Map.of("n", "" + commits.size()));
      commits.add(commit(warehouse, branch, state -> state.with(schema)));
    }
  }

  @Test
  void inARandomHistory() {
    Random random = new Random(3);
    grow("main", 1);
    List<String> branches = new ArrayList<>(List.of("main"));
    for (int round = 0; round < 60; round++) {
      String branch = branches.get(random.nextInt(branches.size()));
      Commit any = commits.get(random.nextInt(commits.size()));
      if (random.nextInt(4) == 0) {
        branches.add("b" + round);
        branch(warehouse, "b" + round, any.hash().hex());
      } else if (random.nextInt(3) == 0) {
        BranchUpdate merge =
            head -> new CommitDraft(versions.stateOf(head), "Merge", any, null, null, false);
        commits.add(versions.commit(branch, new Cancellation(), merge).orElseThrow());
      }
      grow(branch, random.nextInt(90));
    }

    History history = new History(versions);
    for (int trial = 0; trial < 400; trial++) {
      Commit left = commits.get(random.nextInt(commits.size()));
      Commit right = commits.get(random.nextInt(commits.size()));
      assertThat(history.mergeBases(left, right))
          .isEqualTo(history.diverge(List.of(left), List.of(right)).bases());

      List<Commit> line = history.firstParents(left).toList();
      int steps = random.nextInt(line.size());
      assertThat(history.resolve(left.hash() + "~" + steps)).isEqualTo(line.get(steps));
      assertThat(history.asOf(left, line.get(steps).time(), "")).isEqualTo(line.get(steps));
    }
  }

  @Test
  void longLinesCostFewReads() {
    grow("main", 333);
    Commit base = head(warehouse, "main");
    branch(warehouse, "b", "main");
    grow("b", 1500);
    grow("main", 2500);

    assertFound(base, history -> history.resolve("main~2500"));
    assertFound(base, history -> history.asOf(history.resolve("main"), base.time(), ""));
    assertFound(
        base, history -> history.mergeBases(history.resolve("main"), history.resolve("b")).get(0));
  }

  private void assertFound(Commit expected, Function<History, Commit> search) {
    History cold = new History(TestWarehouses.in(store).versions());
    assertThat(store.costOf(() -> assertThat(search.apply(cold)).isEqualTo(expected)).reads())
        .isLessThan(80);
  }
}
