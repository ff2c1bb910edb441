package dev.anabranch.storage.log;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.commit.TrieStore;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.type.Micros;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A map of keys to values that any number of processes change in one agreed order. Record N+1 is
 * made from the state after record N, and published with create-if-absent.
 */
public final class NumberedLog {
  private static final int CHECKPOINT_INTERVAL = 16;

  private final String identity;
  private final String author;
  private final LogFiles files;
  private final TrieStore<String> checkpoints;

  /** The newest state that any connection has read. All views of this log share it. */
  private final AtomicReference<LogState> known;

  /**
   * The newest state that this view has read. It is separate from {@code known}, so that another
   * connection's reads cannot advance the log number at which this one's work began.
   */
  private final AtomicReference<LogState> seen;

  private final AtomicBoolean replaced;

  /** Opens the log, at number -1 if it has no record yet. */
  public NumberedLog(ObjectStore store, String warehouseId, String author) {
    this.identity = warehouseId + store.root();
    this.author = author;
    this.files = new LogFiles(store);
    this.checkpoints = new TrieStore<>(store, String.class);
    this.known = new AtomicReference<>(beforeFirst());
    this.seen = new AtomicReference<>(known.get());
    this.replaced = new AtomicBoolean();
    long hint = files.readHint();
    boolean usable = hint % CHECKPOINT_INTERVAL == 0 && files.exists(hint);
    if (usable || files.exists(0)) {
      advance(apply(lastKnown(), files.read(lastCheckpointFrom(usable ? hint : 0))));
    }
    refuseGap(latest().number());
  }

  private NumberedLog(NumberedLog shared, String author) {
    this.identity = shared.identity;
    this.author = author;
    this.files = shared.files;
    this.checkpoints = shared.checkpoints;
    this.known = shared.known;
    this.seen = new AtomicReference<>(known.get());
    this.replaced = shared.replaced;
  }

  /** A view of the same log for another writer. This makes no request. */
  public NumberedLog forAuthor(String author) {
    return new NumberedLog(this, author);
  }

  private LogState beforeFirst() {
    return new LogState(-1, "", checkpoints.empty());
  }

  /**
   * Whether the store still holds the history read so far, and has not been replaced by another
   * warehouse or restored from a backup. This is one request.
   */
  public boolean isCurrent() {
    if (!replaced.get() && !holds(requireNonNull(known.get()))) {
      replaced.set(true);
    }
    return !replaced.get();
  }

  /**
   * Refuses to extend a history that the store no longer holds. The record would follow a gap, and
   * {@link #isCurrent} would find it in place. A remote store is not asked, since that would add a
   * round trip to every commit.
   */
  private void requireCurrent(LogState state) {
    if (replaced.get() || (!files.isRemote() && !holds(state))) {
      throw files.replaced();
    }
  }

  private boolean holds(LogState state) {
    return state.number() < 0 || files.holds(state.number(), state.writeId());
  }

  /**
   * Fails if the record after {@code last} is missing but the next one exists. The gap would look
   * like the end of the log, and a writer would reuse its number.
   */
  private void refuseGap(long last) {
    if (files.exists(last + 2)) {
      files.read(last + 1);
    }
  }

  /** Names this log uniquely in the JVM. A copy of the warehouse has another identity. */
  public String identity() {
    return identity;
  }

  /** The newest state seen so far, without asking the store. */
  public LogState lastKnown() {
    return requireNonNull(seen.get());
  }

  /** The state now. When nothing has happened, this is one request. */
  public LogState latest() {
    LogState start = requireNonNull(known.get());
    LogState state = start;
    for (int replayed = 0; ; ) {
      // Fetch more records at once, the further behind we turn out to be.
      int toCheckpoint = CHECKPOINT_INTERVAL - Math.floorMod(state.number(), CHECKPOINT_INTERVAL);
      int wanted = Math.min(toCheckpoint, replayed < 2 ? 1 : 2 * replayed);
      List<LogRecord> run = files.findRun(state.number() + 1, wanted);
      for (LogRecord record : run) {
        state = apply(state, record);
      }
      if (run.size() < wanted) {
        // If the warehouse was replaced, the new records belong to another history, and isCurrent
        // would find the last of them in place. So check the old state now.
        if (state.number() > start.number() && !holds(start)) {
          replaced.set(true);
        }
        return advance(state);
      }
      replayed += wanted;
      if (replayed > 2 && wanted == toCheckpoint) {
        long last = lastCheckpointFrom(state.number());
        state = last == state.number() ? state : apply(state, files.read(last));
      }
    }
  }

  /** Exponential and then binary search, which is sound because record numbers have no gaps. */
  private long lastCheckpointFrom(long checkpoint) {
    long found = checkpoint;
    long stride = CHECKPOINT_INTERVAL;
    for (; files.exists(found + stride); stride *= 2) {
      found += stride;
    }
    for (stride /= 2; stride >= CHECKPOINT_INTERVAL; stride /= 2) {
      found += files.exists(found + stride) ? stride : 0;
    }
    return found;
  }

  private LogState apply(LogState before, LogRecord record) {
    Hash checkpoint = record.checkpoint();
    Trie<String> values = checkpoint == null ? before.values() : checkpoints.at(checkpoint);
    return new LogState(
        record.number(),
        record.writeId(),
        values.with(record.update().key(), record.update().to()));
  }

  private LogState advance(LogState state) {
    BinaryOperator<LogState> newer =
        BinaryOperator.maxBy(Comparator.comparingLong(LogState::number));
    return seen.accumulateAndGet(known.accumulateAndGet(state, newer), newer);
  }

  /**
   * Appends the update that {@code decide} makes of the latest state, and asks again whenever
   * another writer takes the number first. No update appends nothing.
   */
  public Optional<LogRecord.Update> append(
      Cancellation cancellation, Function<LogState, Optional<LogRecord.Update>> decide) {
    return BranchLocks.take(
        List.of(identity),
        cancellation,
        () -> CommitLoop.run(cancellation, number -> attempt(cancellation, decide)));
  }

  private CommitOutcome<Optional<LogRecord.Update>> attempt(
      Cancellation cancellation, Function<LogState, Optional<LogRecord.Update>> decide) {
    LogState state = latest();
    Optional<LogRecord.Update> update = decide.apply(state);
    return update.isEmpty()
        ? new CommitOutcome.Done<>(update)
        : publish(state, update.get(), cancellation).map(record -> update);
  }

  /** Publishes the update as the record directly after {@code state}, or not at all. */
  private CommitOutcome<LogRecord> publish(
      LogState state, LogRecord.Update update, Cancellation cancellation) {
    requireCurrent(state);
    long number = state.number() + 1;
    Hash checkpoint = number % CHECKPOINT_INTERVAL == 0 ? state.values().save() : null;
    String writeId = UUID.randomUUID().toString();
    long now = Micros.of(Instant.now());
    LogRecord record =
        new LogRecord(FormatVersion.VERSION, number, writeId, now, author, checkpoint, update);
    // Made first: it may read the store, and nothing may fail once the record has landed.
    LogState next = apply(state, record);
    CommitOutcome<LogRecord> outcome =
        CommitLoop.publish(cancellation, () -> files.publish(record));
    if (outcome instanceof CommitOutcome.Done) {
      advance(next);
      if (checkpoint != null && number > 0) {
        files.writeHint(number);
      }
    }
    return outcome;
  }

  /** All records, newest first, each read when it is needed. */
  public Stream<LogRecord> records() {
    return LongStream.iterate(latest().number(), n -> n >= 0, n -> n - 1).mapToObj(this::record);
  }

  public LogRecord record(long number) {
    Cancellation.current().check();
    return files.read(number);
  }

  /** The state after a record that exists. */
  public LogState at(long number) {
    LogState state = beforeFirst();
    for (long next = number - number % CHECKPOINT_INTERVAL; next <= number; next++) {
      state = apply(state, files.read(next));
    }
    return state;
  }

  /** The last known record that was written by this time, going by its writer's clock; or 0. */
  public long lastNumberAt(Instant time) {
    long found = 0;
    for (long later = lastKnown().number() + 1; later - found > 1; ) {
      long middle = (found + later) / 2;
      if (Micros.toInstant(files.read(middle).time()).isAfter(time)) {
        later = middle;
      } else {
        found = middle;
      }
    }
    return found;
  }

  /** For values that are too large for a record, which then holds a trie's hash. */
  public TrieStore<String> tries() {
    return checkpoints;
  }
}
