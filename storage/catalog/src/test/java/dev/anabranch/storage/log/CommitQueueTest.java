package dev.anabranch.storage.log;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.commit;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.version.BranchUpdate;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.RefChange;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Changes that wait together share a record, and yet each has an outcome of its own. */
class CommitQueueTest {
  private final MemoryStore objects = new MemoryStore();
  private final SteeredStore store = new SteeredStore(objects, true);
  private final Warehouse warehouse = TestWarehouses.in(store);
  private final Warehouse other = TestWarehouses.in(new SteeredStore(objects, false));
  private final VersionStore versions = warehouse.versions();

  @AfterEach
  void close() {
    warehouse.close();
    other.close();
  }

  /** Adds a schema, on any head and with no need to be prepared. */
  private class Adding implements BranchUpdate {
    private final String schema;

    Adding(String schema) {
      this.schema = schema;
    }

    @Override
    public CommitDraft prepare(Commit head) {
      return CommitDraft.of(versions.stateOf(head).with(new SchemaEntry(schema)), schema);
    }

    @Override
    public Optional<CommitDraft> carryOver(Commit head, Horizon horizon) {
      // The head may wait in the same record, and must be readable all the same.
      assertThat(new History(versions).log(versions.commitOf(head.hash()))).contains(head);
      return Optional.of(prepare(head));
    }
  }

  /** Work on a thread of its own, and "done" or the name of its failure. */
  private record Running(Thread thread, CompletableFuture<String> outcome) {
    static Running start(Runnable work) {
      CompletableFuture<String> outcome = new CompletableFuture<>();
      Thread thread =
          new Thread(
              () -> {
                try {
                  work.run();
                  outcome.complete("done");
                } catch (AnabranchException e) {
                  outcome.complete(e.state().name());
                }
              });
      thread.setUncaughtExceptionHandler((failed, e) -> outcome.completeExceptionally(e));
      thread.start();
      return new Running(thread, outcome);
    }
  }

  private Runnable committing(BranchUpdate update) {
    return () -> versions.commit("main", new Cancellation(), update);
  }

  private Runnable adding(String schema) {
    return committing(new Adding(schema));
  }

  /** Queues the work in order behind a held record. The first of them leads the next round. */
  private List<String> together(Predicate<BooleanSupplier> onPublish, Runnable... work) {
    CompletableFuture<Void> reached = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    store.onPublish =
        write -> {
          store.onPublish = onPublish;
          reached.complete(null);
          released.join();
          return write.getAsBoolean();
        };
    Running first = Running.start(adding("first"));
    reached.join();
    List<Running> queued = new ArrayList<>();
    for (Runnable one : work) {
      Running running = Running.start(one);
      while (!(LockSupport.getBlocker(running.thread()) instanceof QueuedChange)) {
        LockSupport.parkNanos(100_000);
      }
      queued.add(running);
    }
    released.complete(null);
    assertThat(first.outcome().join()).isEqualTo("done");
    return queued.stream().map(running -> running.outcome().join()).toList();
  }

  private List<String> together(Runnable... work) {
    return together(BooleanSupplier::getAsBoolean, work);
  }

  private List<String> schemas() {
    return state(other, "main").entries(SchemaEntry.class).stream().map(SchemaEntry::name).toList();
  }

  private List<Long> recordsInReflog() {
    return other.versions().reflog().map(RefChange::number).toList();
  }

  @Test
  void commitsOfOneBranchChainWithinOneRecord() {
    assertThat(together(adding("a"), adding("b"), adding("c"))).containsOnly("done");

    assertThat(recordsInReflog()).containsExactly(2L, 2L, 2L, 1L, 0L);
    assertThat(new History(other.versions()).firstParents(head(other, "main")).limit(4))
        .extracting(Commit::message)
        .containsExactly("c", "b", "a", "first");
  }

  @Test
  void aRefusalFailsOnlyItsOwnChange() {
    Runnable toNoBranch = () -> versions.commit("none", new Cancellation(), new Adding("x"));

    assertThat(together(adding("a"), toNoBranch, adding("b")))
        .containsExactly("done", "UNKNOWN_OBJECT", "done");
    assertThat(recordsInReflog()).containsExactly(2L, 2L, 1L, 0L);
  }

  @Test
  void workThatAVacuumHasOvertakenFailsAlone() {
    CatalogState early = state(warehouse, "main");
    versions.expire(Duration.ZERO, false, new Cancellation());
    versions.latestHorizon();
    BranchUpdate overtaken =
        new Adding("x") {
          @Override
          public CommitDraft prepare(Commit head) {
            return CommitDraft.of(super.prepare(head).state().usingFilesOf(early), "x");
          }
        };

    assertThat(together(adding("a"), committing(overtaken), adding("b")))
        .containsExactly("done", "LOST_RACE", "done");
    assertThat(schemas()).containsExactly("a", "b", "first", "public");
  }

  @Test
  void aVacuumThatWaitsBehindACommitKeepsIt() {
    Runnable vacuum = () -> versions.expire(Duration.ZERO, false, new Cancellation());

    assertThat(together(adding("a"), vacuum)).containsOnly("done");
    assertThat(other.versions().latestHorizon().retains(head(other, "main"))).isTrue();
  }

  @Test
  void aFailureToCarryOverLeadsToAPrepareOnTheCallersThread() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Runnable work =
        () -> {
          threads.add(Thread.currentThread());
          committing(
                  new Adding("b") {
                    @Override
                    public Optional<CommitDraft> carryOver(Commit head, Horizon horizon) {
                      throw new IllegalStateException();
                    }

                    @Override
                    public CommitDraft prepare(Commit head) {
                      threads.add(Thread.currentThread());
                      return super.prepare(head);
                    }
                  })
              .run();
        };

    assertThat(together(adding("a"), work)).containsOnly("done");
    assertThat(threads).hasSize(1);
    assertThat(schemas()).contains("a", "b");
  }

  @Test
  void aRecordInDoubtIsInDoubtForAllItsCommits() {
    Predicate<BooleanSupplier> timeOut =
        write -> {
          throw StoreErrors.inDoubt("the record", new IOException("timed out"));
        };

    assertThat(together(timeOut, adding("a"), adding("b"), adding("c")))
        .containsOnly("OUTCOME_UNKNOWN");
  }

  @Test
  void nothingToDoIsNotConcludedFromAnEntryThatNeverLands() {
    AtomicBoolean full = new AtomicBoolean(true);
    Predicate<BooleanSupplier> fullOnce =
        write -> {
          if (full.getAndSet(false)) {
            throw SqlState.DISK_FULL.error("The disk is full.");
          }
          return write.getAsBoolean();
        };

    assertThat(together(fullOnce, adding("a"), adding("a"))).containsExactly("DISK_FULL", "done");
    assertThat(schemas()).contains("a");
  }

  @Test
  void anInterruptOfTheLeaderFailsNobodyElse() {
    AtomicBoolean struck = new AtomicBoolean();
    Predicate<BooleanSupplier> interrupted =
        write -> {
          if (struck.getAndSet(true)) {
            return write.getAsBoolean();
          }
          Thread.currentThread().interrupt();
          throw StoreErrors.interrupted("write", "the record", new IOException());
        };

    assertThat(together(interrupted, adding("a"), adding("b"), adding("c")))
        .containsExactly("CANCELLED", "done", "done");
    assertThat(schemas()).containsExactly("b", "c", "first", "public");
  }

  @Test
  void aLeaderThatIsCancelledWhileItDecidesFailsAlone() {
    Cancellation leaders = new Cancellation();
    BranchUpdate cancelling =
        new Adding("b") {
          @Override
          public CommitDraft prepare(Commit head) {
            leaders.cancel();
            return super.prepare(head);
          }
        };

    assertThat(
            together(
                () -> versions.commit("main", leaders, new Adding("a")), committing(cancelling)))
        .containsExactly("CANCELLED", "done");
    assertThat(schemas()).containsExactly("b", "first", "public");
  }

  @Test
  void theCommitsOfALostRecordAreMadeAgainAndCannotBeFound() {
    List<Commit> heads = new CopyOnWriteArrayList<>();
    BranchUpdate noting =
        new Adding("b") {
          @Override
          public CommitDraft prepare(Commit head) {
            heads.add(head);
            return super.prepare(head);
          }
        };
    Predicate<BooleanSupplier> lostOnce =
        write -> {
          if (heads.size() == 1) {
            addSchema(other, "main", "rival");
          }
          return write.getAsBoolean();
        };

    assertThat(together(lostOnce, adding("a"), committing(noting))).containsOnly("done");
    assertThat(schemas()).containsExactly("a", "b", "first", "public", "rival");
    assertThat(versions.findCommit(heads.get(0).hash().hex())).isEmpty();
    assertThat(versions.findCommit(heads.get(1).hash().hex())).isPresent();
  }

  @Test
  void aLoneCommitAsksARemoteStoreNothingButARefusalRestsOnTheNewestState() {
    store.onRead =
        key -> {
          throw new AssertionError("It read " + key);
        };
    adding("a").run();
    store.onRead = key -> {};

    commit(other, "main", state -> state.without(new SchemaEntry("a")));
    adding("a").run();
    assertThat(schemas()).contains("a");

    branch(other, "new", "main");
    assertThat(versions.commit("new", new Cancellation(), new Adding("b"))).isPresent();
  }

  @Test
  void aRefThatWasReadMustNotHaveMovedEarlierInTheSameRecord() {
    branch(warehouse, "b", "main");
    List<Hash> read = new CopyOnWriteArrayList<>(List.of(versions.ref("b").hash()));
    BranchUpdate reading =
        new Adding("x") {
          @Override
          public Optional<CommitDraft> carryOver(Commit head, Horizon horizon) {
            return Optional.of(super.prepare(head));
          }

          @Override
          public CommitDraft prepare(Commit head) {
            read.add(versions.ref("b").hash());
            return super.prepare(head);
          }

          @Override
          public Map<String, Hash> readRefs() {
            return Map.of("b", read.get(read.size() - 1));
          }
        };

    together(() -> versions.commit("b", new Cancellation(), new Adding("a")), committing(reading));
    assertThat(read).hasSize(2).endsWith(versions.ref("b").hash());
  }

  /** Each prepare starts a rival's commit, and ends once that has landed or is made to wait. */
  private int preparesAgainst(Warehouse rival, Predicate<Thread> isHeldBack) {
    List<Running> rivals = new ArrayList<>();
    commit(
        warehouse,
        "main",
        state -> {
          assertThat(rivals).hasSizeLessThan(50);
          String schema = "rival" + rivals.size();
          Running next = Running.start(() -> addSchema(rival, "main", schema));
          rivals.add(next);
          while (!next.outcome().isDone() && !isHeldBack.test(next.thread())) {
            LockSupport.parkNanos(100_000);
          }
          return state.with(new SchemaEntry("long"));
        });
    rivals.forEach(one -> assertThat(one.outcome().join()).isEqualTo("done"));
    return rivals.size();
  }

  private static boolean isIn(Thread thread, String method) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals(method));
  }

  @Test
  void aPrepareThatKeepsLosingHoldsOtherThreadsBack() {
    assertThat(preparesAgainst(warehouse, thread -> isIn(thread, "inTurn"))).isEqualTo(3);
  }

  @Test
  void aPrepareThatKeepsLosingHoldsOtherProcessesBack() {
    assertThat(preparesAgainst(other, thread -> isIn(thread, "awaitRelease"))).isGreaterThan(2);
    assertThat(schemas()).contains("long");
  }

  @Test
  void aWriterThatAlwaysLosesItsNumberGetsTheWinnerToYield() {
    branch(other, "b", "main");
    List<Running> rivals = new ArrayList<>();
    store.onPublish =
        write -> {
          assertThat(rivals).hasSizeLessThan(50);
          String schema = "rival" + rivals.size();
          Running next = Running.start(() -> addSchema(other, "b", schema));
          rivals.add(next);
          while (!next.outcome().isDone() && !isIn(next.thread(), "pause")) {
            LockSupport.parkNanos(100_000);
          }
          return write.getAsBoolean();
        };

    adding("a").run();
    rivals.forEach(one -> assertThat(one.outcome().join()).isEqualTo("done"));
    assertThat(rivals).hasSizeGreaterThan(2);
    assertThat(schemas()).contains("a");
  }
}
