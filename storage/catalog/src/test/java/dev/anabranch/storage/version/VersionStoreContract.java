package dev.anabranch.storage.version;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.commit;
import static dev.anabranch.storage.warehouse.TestWarehouses.createTable;
import static dev.anabranch.storage.warehouse.TestWarehouses.edit;
import static dev.anabranch.storage.warehouse.TestWarehouses.files;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static dev.anabranch.storage.warehouse.TestWarehouses.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.object.Race;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link VersionStore} must do. */
public abstract class VersionStoreContract {
  private final List<Warehouse> opened = new CopyOnWriteArrayList<>();
  private Warehouse warehouse;
  private VersionStore versions;

  /** Another connection to this test's warehouse, which starts out empty. */
  protected abstract Warehouse connect(Map<String, String> properties);

  private Warehouse open(Map<String, String> properties) {
    Warehouse another = connect(properties);
    opened.add(another);
    return another;
  }

  private Warehouse reopened() {
    return open(Map.of("user", "tester"));
  }

  @BeforeEach
  void openFirst() {
    warehouse = reopened();
    versions = warehouse.versions();
  }

  @AfterEach
  void closeAll() {
    opened.forEach(Warehouse::close);
  }

  private Optional<Commit> commitToMain(Function<Commit, CommitDraft> change) {
    return versions.commit("main", new Cancellation(), change::apply);
  }

  private CommitDraft adding(Commit head, String schema) {
    return CommitDraft.of(versions.stateOf(head).with(new SchemaEntry(schema)), "Add " + schema);
  }

  @Test
  void startsWithMainAndThePublicSchema() {
    assertThat(versions.refs()).extracting(Ref::name).containsExactly("main");
    assertThat(head(warehouse, "main").parents()).isEmpty();
    assertThat(state(warehouse, "main").entries(CatalogEntry.class))
        .containsExactly(new SchemaEntry("public"));
  }

  @Test
  void branchesAndTagsShareOneSetOfCaseSensitiveNames() {
    Commit head = addSchema(warehouse, "main", "s");
    Ref tag = new Ref("v1.0", Ref.Type.TAG, head.hash());
    Ref upper = new Ref("Team/x-1", Ref.Type.BRANCH, head.hash());
    Ref lower = new Ref("team/x-1", Ref.Type.BRANCH, head.parents().get(0));
    assertThat(List.of(tag, upper, lower)).allMatch(versions::createRef);
    assertThat(versions.createRef(tag)).isFalse();
    assertThat(versions.createRef(new Ref("v1.0", Ref.Type.BRANCH, head.hash()))).isFalse();
    assertThat(reopened().versions().refs())
        .containsExactly(upper, versions.ref("main"), lower, tag);
    assertThat(versions.findRef("team/x-1")).contains(lower);
    assertThat(List.of("TEAM/X-1", "", "-", "a b", "main@", "main/history", "HEAD", "DETACHED"))
        .allMatch(name -> versions.findRef(name).isEmpty());
    assertFails(SqlState.UNKNOWN_OBJECT, "'main'", () -> versions.ref("mian"));
    assertFails(SqlState.INVALID_NAME, "a~1", () -> branch(warehouse, "a~1", "main"));
  }

  @Test
  void aRefMovesOrGoesOnlyIfItIsAsExpected() {
    Commit first = head(warehouse, "main");
    Commit second = addSchema(warehouse, "main", "s");
    for (Ref.Type type : List.of(Ref.Type.BRANCH, Ref.Type.TAG)) {
      Ref ref = new Ref("r", type, second.hash());
      versions.createRef(ref);
      assertThat(versions.assignRef(ref, first.hash())).isTrue();
      assertThat(versions.assignRef(ref, second.hash())).isFalse();
      assertThat(versions.dropRef(ref)).isFalse();
      assertThat(versions.ref("r")).isEqualTo(ref.at(first.hash()));
      assertThat(versions.dropRef(ref.at(first.hash()))).isTrue();
      assertThat(versions.dropRef(ref.at(first.hash()))).isFalse();
      assertThat(versions.assignRef(ref.at(first.hash()), second.hash())).isFalse();
    }
    assertFails(SqlState.INVALID_STATEMENT, "main", () -> versions.dropRef(versions.ref("main")));
  }

  @Test
  void usersOfOneOpenWarehouseCommitInTheirOwnNames() {
    Warehouse ann = warehouse.forUser("ann");
    TestWarehouses.addSchema(ann, "main", "a");
    TestWarehouses.addSchema(warehouse, "main", "b");
    Warehouse other = reopened();
    assertThat(head(other, "main~1").author()).isEqualTo("ann");
    assertThat(head(other, "main").author()).isEqualTo("tester");
    assertThat(head(ann, "main")).isEqualTo(head(other, "main"));
  }

  @Test
  void anotherConnectionReadsAllThatACommitHolds() {
    createTable(warehouse);
    Commit appended = edit(warehouse, "main", TestWarehouses::append);
    CatalogState state =
        state(warehouse, "main")
            .with(new ViewEntry("public", "v", "SELECT 1", "public", List.of()))
            .with(new CheckEntry("c", "SELECT 2", "public"));
    Commit made =
        commitToMain(
                head -> new CommitDraft(state, "Zwei\nZeilen ü", null, head.hash(), null, true))
            .orElseThrow();

    Warehouse other = open(Map.of("user", "reader"));
    Commit read = head(other, "main");
    assertThat(read)
        .isEqualTo(made)
        .extracting("content", "began")
        .containsExactly(made.content(), made.began());
    assertThat(read.parents()).containsExactly(appended.hash());
    assertThat(read.generation()).isEqualTo(3);
    assertThat(read.author()).isEqualTo("tester");
    assertThat(read.message()).isEqualTo("Zwei\nZeilen ü");
    assertThat(read.time()).isAfter(appended.time());
    assertThat(read.picked()).contains(appended.hash());
    assertThat(read.checksSkipped()).isTrue();
    assertThat(head(other, "main~1").changes()).isNotEmpty().isEqualTo(appended.changes());
    assertThat(state(other, "main").diff(state)).isEmpty();
    assertThat(files(table(other, "main"))).hasSize(1);
    assertThat(files(table(other, "main~2"))).isEmpty();
  }

  @Test
  void aDraftThatChangesNothingMakesNoCommit() {
    Commit before = head(warehouse, "main");
    assertThat(commitToMain(head -> adding(head, "public"))).isEmpty();
    assertThat(head(warehouse, "main")).isEqualTo(before);
  }

  @Test
  void aMergeHasTwoParentsWhetherOrNotItChangesAnything() {
    createTable(warehouse);
    for (boolean takesTheirs : List.of(true, false)) {
      branch(warehouse, "b" + takesTheirs, "main");
      Commit source = edit(warehouse, "b" + takesTheirs, TestWarehouses::append);
      Commit target = head(warehouse, "main");
      CatalogState state = versions.stateOf(takesTheirs ? source : target);
      commitToMain(head -> new CommitDraft(state, "Merge", source, null, null, false));
      versions.dropRef(versions.ref("b" + takesTheirs));

      Warehouse other = reopened();
      Commit merge = head(other, "main");
      assertThat(merge.parents()).containsExactly(target.hash(), source.hash());
      assertThat(new History(other.versions()).mergeBases(merge, source)).containsExactly(source);
      assertThat(other.versions().findCommit(source.hash().abbreviated())).contains(source);
      assertThat(files(table(other, "main"))).hasSize(1);
    }
  }

  @Test
  void aDraftIsMadeAgainIfTheBranchMovedInAnyWay() {
    Warehouse other = reopened();
    Commit first = head(warehouse, "main");
    List<Commit> seen = new ArrayList<>();
    Commit made =
        commitToMain(
                head -> {
                  seen.add(head);
                  if (seen.size() == 1) {
                    addSchema(other, "main", "unrelated");
                  } else if (seen.size() == 2) {
                    other.versions().assignRef(other.versions().ref("main"), first.hash());
                  }
                  return adding(head, "mine");
                })
            .orElseThrow();
    assertThat(seen).extracting(Commit::generation).containsExactly(0L, 1L, 0L);
    assertThat(made.parents()).containsExactly(first.hash());
    assertThat(state(other, "main").entries(SchemaEntry.class))
        .extracting(SchemaEntry::name)
        .containsExactly("mine", "public");
  }

  @Test
  void aBranchThatIsDroppedMeanwhileStaysDropped() {
    branch(warehouse, "b", "main");
    assertFails(
        SqlState.UNKNOWN_OBJECT,
        "'b'",
        () ->
            commit(
                warehouse,
                "b",
                state -> {
                  versions.dropRef(versions.ref("b"));
                  return state.with(new SchemaEntry("s"));
                }));
    assertThat(versions.refs()).extracting(Ref::name).containsExactly("main");
  }

  @Test
  void racingWritersLoseNoCommit() {
    branch(warehouse, "b", "main");
    Race.run(
        4,
        racer -> {
          Warehouse own = reopened();
          return IntStream.range(0, 5)
              .mapToObj(i -> addSchema(own, racer % 2 == 0 ? "main" : "b", "s" + racer + i))
              .toList();
        });
    for (String name : List.of("main", "b")) {
      assertThat(state(warehouse, name).entries(SchemaEntry.class)).hasSize(11);
      assertThat(head(warehouse, name).generation()).isEqualTo(10);
    }
  }

  @Test
  void aTagAndACancelledStatementTakeNoCommit() {
    Commit before = head(warehouse, "main");
    versions.createRef(new Ref("v1", Ref.Type.TAG, before.hash()));
    assertFails(SqlState.READ_ONLY, "is a tag", () -> addSchema(warehouse, "v1", "s"));
    Cancellation cancelled = new Cancellation();
    cancelled.cancel();
    assertFails(
        SqlState.CANCELLED,
        "cancelled",
        () -> versions.commit("main", cancelled, head -> adding(head, "s")));
    assertThat(versions.refs()).extracting(Ref::hash).containsOnly(before.hash());
  }

  @Test
  void aCommitIsFoundByEightOrMoreDigits() {
    Commit first = head(warehouse, "main");
    Commit second = addSchema(warehouse, "main", "s");
    addSchema(warehouse, "main", "t");
    VersionStore other = reopened().versions();
    for (Commit commit : List.of(first, second)) {
      String hex = commit.hash().hex();
      assertThat(other.findCommit(hex)).contains(commit);
      assertThat(other.findCommit(hex.substring(0, 9).toUpperCase(Locale.ROOT))).contains(commit);
      assertThat(other.findCommit(hex.substring(0, 7))).isEmpty();
      assertThat(other.findCommit("0".repeat(hex.length()))).isEmpty();
    }
    assertThat(other.findCommit("00000000")).isEmpty();
    assertThat(other.findCommit("main")).isEmpty();
  }

  @Test
  void theCommitOfADroppedBranchCanBeBroughtBack() {
    branch(warehouse, "b", "main");
    Commit lost = addSchema(warehouse, "b", "s");
    versions.dropRef(versions.ref("b"));
    Warehouse other = reopened();
    branch(other, "again", lost.hash().hex());
    assertThat(state(other, "again").schema("s")).isPresent();
  }

  @Test
  void aReadOnlyConnectionChangesNothing() {
    branch(warehouse, "b", "main");
    Commit head = addSchema(warehouse, "main", "s");
    List<Ref> before = versions.refs();
    Warehouse reader = open(Map.of("read_only", "true"));
    Ref ref = reader.versions().ref("b");
    List<Runnable> writes =
        List.of(
            () -> branch(reader, "c", "main"),
            () -> reader.versions().assignRef(ref, head.hash()),
            () -> reader.versions().dropRef(ref),
            () -> addSchema(reader, "b", "t"));
    writes.forEach(write -> assertFails(SqlState.READ_ONLY, "read_only", write));
    assertThat(versions.refs()).isEqualTo(before);
  }
}
