package dev.anabranch.storage.log;

import static dev.anabranch.storage.warehouse.TestWarehouses.addSchema;
import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.commit;
import static dev.anabranch.storage.warehouse.TestWarehouses.head;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.CountingStore;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.Race;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Finding the objects that ride in records, emptying tails, and noticing lost records. */
class PackedObjectsTest {
  private static final Cancellation RUNNING = new Cancellation();

  private final CountingStore store = new CountingStore(new MemoryStore());

  private static NumberedLog open(ObjectStore store) {
    return NumberedLog.open(store, "", "tester", IoPool.NONE);
  }

  private static byte[] rows(int number) {
    return ("row " + number + "\n").repeat(20).getBytes(UTF_8);
  }

  /** Tail n is in record n, and extends tail n - 1. */
  private static List<Hash> appendTails(NumberedLog log, int count) {
    List<Hash> tails = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      byte[] content = rows(number);
      Hash hash = Hash.of(content);
      Hash parent = number == 0 ? null : tails.get(number - 1);
      log.submit(
          RUNNING,
          record -> {
            Stream.ofNullable(parent).forEach(record.objects()::refer);
            record.objects().addTail(hash, content, parent, () -> tails.add(hash));
            assertThat(log.objects().read(Kind.TAIL, hash).content()).isEqualTo(content);
            record.add("tester", List.of(new LogRecord.Update("test", "last", null, hash.hex())));
            return true;
          });
    }
    return tails;
  }

  private List<String> keys(String prefix) {
    return store.list(prefix).map(ObjectStore.Listed::key).toList();
  }

  private void deleteRecords(int first, int last) {
    IntStream.rangeClosed(first, last).forEach(n -> store.delete(LogLayout.recordKey(n)));
  }

  @Test
  void anObjectWithNoHintIsFoundThroughTheIndexOrWithoutIt() {
    List<Hash> tails = appendTails(open(store), 4 * 256 + 10);
    Runnable readOld =
        () ->
            assertThat(open(store).objects().read(Kind.TAIL, tails.get(300)).content())
                .isEqualTo(rows(300));
    assertThat(store.costOf(readOld).reads()).isLessThan(35);

    String index = LogLayout.indexKey(300);
    byte[] written = store.read(index);
    store.put(index, Arrays.copyOf(written, 100));
    readOld.run();
    store.delete(index);
    readOld.run();

    open(store).emptyTails(0, Set.of(), false, RUNNING);
    assertThat(store.read(index)).as("made again by another process").isEqualTo(written);
  }

  @Test
  void aColdReaderFindsAnIdleBranchAndAnAbbreviatedHashInFewReads() {
    Warehouse warehouse = TestWarehouses.in(store);
    branch(warehouse, "idle", "main");
    Commit old = addSchema(warehouse, "idle", "s");
    TestWarehouses.createTable(warehouse);
    // More than a writer remembers the hints of.
    for (int i = 0; i < 80 * 256; i++) {
      moveHandle(warehouse, "t", "v" + i);
    }

    Warehouse cold = TestWarehouses.in(store);
    assertThat(store.costOf(() -> TestWarehouses.in(store)).reads()).isLessThan(25);
    assertThat(store.costOf(() -> assertThat(state(cold, "idle").schema("s")).isPresent()).reads())
        .isLessThan(5);
    assertThat(store.costOf(() -> state(cold, "main").relation("public", "t")).reads())
        .isLessThan(5);
    assertThat(store.costOf(() -> head(cold, "main~20000")).reads()).isLessThan(40);
    assertThat(store.costOf(() -> head(cold, old.hash().abbreviated())).reads()).isLessThan(100);
    assertThat(head(cold, old.hash().abbreviated())).isEqualTo(old);
  }

  private static void moveHandle(Warehouse warehouse, String table, String path) {
    commit(
        warehouse,
        "main",
        state -> {
          TableEntry entry = (TableEntry) state.relation("public", table).orElseThrow();
          return state.with(entry.stored(new MetadataPointer(path), entry.loads()));
        });
  }

  @Test
  void aChangeOfRowsIsOneSmallRecordHoweverManyTablesThereAre() {
    Warehouse warehouse = TestWarehouses.in(store);
    TestWarehouses.createTable(warehouse);
    TableEntry model = TestWarehouses.table(warehouse, "main").entry();
    for (int i = 0; i < 30; i++) {
      TableEntry copy = model.renamed("public", "t" + i);
      commit(warehouse, "main", state -> state.with(copy));
    }

    for (int i = 0; i < 100; i++) {
      String table = "t" + i % 10;
      String path = "tail " + Hash.of(rows(i)) + " " + MetadataPointer.pathOf(model);
      CountingStore.Cost cost = store.costOf(() -> moveHandle(warehouse, table, path));
      assertThat(cost.writes()).isEqualTo(1);
      assertThat(cost.bytesWritten()).isLessThan(4096);
    }
  }

  @Test
  void aRemoteChainOfTailsIsFetchedAtOnce() {
    List<Hash> tails = appendTails(open(new SteeredStore(store, true)), 100);
    SteeredStore remote = new SteeredStore(store, true);
    NumberedLog cold = open(remote);
    AtomicInteger reads = new AtomicInteger();
    remote.onRead = key -> reads.incrementAndGet();

    int waits = 0;
    for (int number = 99; number >= 0; number--) {
      int before = reads.get();
      assertThat(cold.objects().read(Kind.TAIL, tails.get(number)).content())
          .isEqualTo(rows(number));
      waits += reads.get() > before ? 1 : 0;
    }
    assertThat(waits).isEqualTo(1);
    assertThat(reads).hasValueLessThan(100);
  }

  @Test
  void thousandsOfMappingsAreNotReadToListTheRest() {
    NumberedLog log = open(store);
    log.appendAll(
        RUNNING,
        state ->
            IntStream.range(0, 5000)
                .mapToObj(n -> new LogRecord.Update("test", "#stored/" + n, null, "x".repeat(99)))
                .toList());
    for (int n = 0; n < 40; n++) {
      LogRecord.Update update = new LogRecord.Update("test", "ref/" + n % 3, null, "" + n);
      log.append(RUNNING, state -> Optional.of(update));
    }

    LogMap values = open(store).lastKnown().values();
    assertThat(store.costOf(() -> values.startingWith("ref/")).reads()).isZero();
    assertThat(values.startingWith("ref/")).hasSize(3);
    assertThat(values.startingWith("#stored/")).hasSize(5000);
  }

  @Test
  void anEmptiedRecordKeepsItsNumberAndAllButItsRows() {
    NumberedLog log = open(store);
    List<Hash> tails = appendTails(log, 20);
    Set<Hash> live = Set.of(tails.get(3));
    LogRecord before = log.record(5);
    long size = store.list("").mapToLong(ObjectStore.Listed::size).sum();

    TailSweep.Outcome foreseen = log.emptyTails(18, live, true, RUNNING);
    assertThat(log.emptyTails(18, live, false, RUNNING)).isEqualTo(foreseen);
    assertThat(foreseen.records()).isEqualTo(17);
    assertThat(store.list("").mapToLong(ObjectStore.Listed::size).sum())
        .isEqualTo(size - foreseen.bytes());
    assertThat(log.emptyTails(18, live, false, RUNNING).records()).isZero();

    for (NumberedLog reader : List.of(log, open(store))) {
      assertFails(
          SqlState.MISSING_FILE, "vacuum", () -> reader.objects().read(Kind.TAIL, tails.get(5)));
      assertThat(reader.objects().read(Kind.TAIL, tails.get(3)).content()).isEqualTo(rows(3));
      assertThat(reader.objects().read(Kind.TAIL, tails.get(18)).content()).isEqualTo(rows(18));
      assertThat(reader.record(5))
          .usingRecursiveComparison()
          .ignoringFields("objects.data")
          .isEqualTo(before);
    }
    assertThat(store.createIfAbsent(LogLayout.recordKey(5), new byte[0])).isFalse();
  }

  @Test
  void twoSweepsAtOnceKeepWhatIsLive() {
    MemoryStore shared = new MemoryStore();
    List<Hash> tails = appendTails(open(shared), 200);
    Set<Hash> live = Set.copyOf(tails.subList(50, 150));

    Race.run(
        3,
        racer ->
            racer < 2
                ? open(shared).emptyTails(200, live, false, RUNNING)
                : live.stream().map(tail -> open(shared).objects().read(Kind.TAIL, tail)).toList());
    assertThat(open(shared).emptyTails(200, live, true, RUNNING).records()).isZero();
  }

  @Test
  void lostRecordsAreShownByTheHintByAnIndexOrByLaterRecords() {
    appendTails(open(store), 300);
    deleteRecords(290, 297);
    assertFails(SqlState.MISSING_FILE, LogLayout.recordKey(290), () -> open(store));

    deleteRecords(200, 299);
    assertFails(SqlState.MISSING_FILE, LogLayout.recordKey(200), () -> open(store));
    store.delete(LogLayout.HINT);
    assertFails(SqlState.MISSING_FILE, LogLayout.recordKey(200), () -> open(store));
    keys("log/index").forEach(store::delete);
    assertThat(open(store).lastKnown().number()).isEqualTo(199);

    deleteRecords(70, 190);
    assertFails(SqlState.MISSING_FILE, LogLayout.recordKey(70), () -> open(store).requireWhole());
  }

  @Test
  void aWriterThatClosesLeavesWordOfItsLastRecord() {
    NumberedLog log = open(new SteeredStore(store, false));
    appendTails(log, 5);
    log.close();

    deleteRecords(4, 4);
    assertFails(SqlState.MISSING_FILE, LogLayout.recordKey(4), () -> open(store));
  }
}
