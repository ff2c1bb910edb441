package dev.anabranch.storage.version;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private final Warehouse warehouse = TestWarehouses.in(new MemoryStore());
  private final VersionStore versions = warehouse.versions();
  private final History history = new History(versions);

  private Commit merge(String target, Commit source) {
    return versions
        .commit(
            target,
            new Cancellation(),
            head -> new CommitDraft(versions.stateOf(head), "Merge", source, null, null, false))
        .orElseThrow();
  }

  @Test
  void namesHashesAndAncestorsResolve() {
    Commit first = addSchema(warehouse, "main", "a");
    Commit second = addSchema(warehouse, "main", "b");
    String digits = second.hash().abbreviated();
    assertThat(history.resolve("main~1")).isEqualTo(first);
    assertThat(history.resolve(digits.toUpperCase(Locale.ROOT) + "~")).isEqualTo(first);
    assertThat(history.resolve(second.hash().hex())).isEqualTo(second);
    branch(warehouse, digits, "main~1");
    assertThat(history.resolve(digits)).as("a ref wins").isEqualTo(first);
    assertFails(SqlState.UNKNOWN_OBJECT, "first commit", () -> history.resolve("main~3"));
    assertFails(SqlState.UNKNOWN_OBJECT, "Did you mean 'main'", () -> history.resolve("mian"));
  }

  @Test
  void asOfFindsTheCommitOfThatMoment() {
    Commit first = addSchema(warehouse, "main", "a");
    Commit second = addSchema(warehouse, "main", "b");
    assertThat(history.asOf(second, second.time(), "main")).isEqualTo(second);
    assertThat(history.asOf(second, second.time().minusNanos(1), "main")).isEqualTo(first);
    assertFails(
        SqlState.UNKNOWN_OBJECT, "as old as", () -> history.asOf(second, Instant.EPOCH, "main"));
  }

  @Test
  void reflogLeadsBackToADroppedBranch() {
    branch(warehouse, "../ветка/x-1", "main");
    Commit lost = addSchema(warehouse, "../ветка/x-1", "a");
    Ref ref = versions.ref("../ветка/x-1");
    assertThat(versions.dropRef(ref.at(head(warehouse, "main").hash()))).isFalse();
    assertThat(versions.dropRef(ref)).isTrue();
    assertThat(versions.reflog().map(RefChange::action))
        .containsExactly("drop", "commit", "create", "create");
    assertThat(versions.reflog().findFirst().map(RefChange::from)).contains(lost.hash());
  }

  @Test
  void tagsTakeNoCommitsAndMainStays() {
    Ref tag = new Ref("v1", Ref.Type.TAG, head(warehouse, "main").hash());
    assertThat(List.of(versions.createRef(tag), versions.createRef(tag)))
        .containsExactly(true, false);
    assertFails(SqlState.READ_ONLY, "tag", () -> addSchema(warehouse, "v1", "a"));
    assertFails(SqlState.INVALID_STATEMENT, "main", () -> versions.dropRef(versions.ref("main")));
    assertFails(SqlState.INVALID_NAME, "a~1", () -> branch(warehouse, "a~1", "main"));
  }

  @Test
  void divergenceMatchesSetsOfAncestorsInARandomHistory() {
    Random random = new Random(3);
    List<String> branches = List.of("main", "a", "b", "c");
    branches.forEach(name -> branch(warehouse, name, "main"));
    List<Commit> all = new ArrayList<>(List.of(head(warehouse, "main")));
    int crissCrosses = 0;
    for (int step = 0; step < 200; step++) {
      String target = branches.get(random.nextInt(branches.size()));
      Commit other = all.get(Math.max(0, all.size() - 1 - random.nextInt(6)));
      Commit made =
          random.nextBoolean() ? merge(target, other) : addSchema(warehouse, target, "s" + step);
      Commit rival = head(warehouse, branches.get(random.nextInt(branches.size())));
      all.add(made);
      Set<Hash> left = ancestors(made.hash(), new HashSet<>());
      Set<Hash> common = ancestors(rival.hash(), new HashSet<>());
      assertThat(history.log(made).map(Commit::hash).toList()).hasSameSizeAs(left);
      common.retainAll(left);
      left.removeAll(common);
      Set<Hash> bases = new HashSet<>(common);
      common.forEach(hash -> versions.commitOf(hash).parents().forEach(bases::remove));
      History.Divergence found = history.diverge(List.of(made), List.of(rival));
      assertThat(found.bases().stream().map(Commit::hash))
          .containsExactlyInAnyOrderElementsOf(bases);
      assertThat(found.leftOnly().stream().map(Commit::hash))
          .containsExactlyInAnyOrderElementsOf(left);
      crissCrosses += bases.size() > 1 ? 1 : 0;
    }
    assertThat(crissCrosses).isPositive();
  }

  private Set<Hash> ancestors(Hash hash, Set<Hash> seen) {
    if (seen.add(hash)) {
      versions.commitOf(hash).parents().forEach(parent -> ancestors(parent, seen));
    }
    return seen;
  }
}
