package dev.anabranch.storage.log;

import static dev.anabranch.storage.log.LogLayout.CHECKPOINT_INTERVAL;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.TrieStore;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Follows the log to its end, and notices when records have been lost or replaced. */
final class LogReader {
  /** How far past the first missing record an opening reader looks for others. */
  private static final List<Integer> GAP_PROBES = List.of(1, 2, 4, 8, 16);

  private final LogFiles files;
  private final ObjectDatabase objects;
  private final Consumer<LogRecord> onReplay;
  private final LogState beforeFirst;

  /** The newest state that any connection has read or written. */
  private final AtomicReference<LogState> known;

  private volatile boolean replaced;

  /** Reads nothing until {@link #open}. */
  LogReader(LogFiles files, IoPool ioPool, Consumer<LogRecord> onReplay) {
    this.files = files;
    this.onReplay = onReplay;
    this.objects = new ObjectDatabase(files, ioPool, this::latest);
    this.beforeFirst = new LogState(-1, "", 0, null, new LogMap(TrieStore.ofText(objects)));
    this.known = new AtomicReference<>(beforeFirst);
  }

  ObjectDatabase objects() {
    return objects;
  }

  void open() {
    long hint = files.readHint();
    long start =
        files.lastFrom(Math.max(0, hint - hint % CHECKPOINT_INTERVAL), CHECKPOINT_INTERVAL);
    LogState state = beforeFirst;
    for (LogRecord record : files.findRun(start, (int) Math.max(1, hint - start + 1))) {
      state = replay(state, record);
    }
    advance(state);
    long next = latest().number() + 1;
    if (next <= hint) {
      throw files.lost(next, LogLayout.HINT);
    }
    refuseGap(next);
  }

  /**
   * Fails if {@code next} is missing, and yet something that comes after it is there. The gap would
   * look like the end of the log, and a writer would reuse its number.
   */
  private void refuseGap(long next) {
    List<String> later = new ArrayList<>();
    GAP_PROBES.forEach(distance -> later.add(LogLayout.recordKey(next + distance)));
    later.add(LogLayout.indexKey(next));
    List<Boolean> present =
        IoPool.readAll(files.isRemote(), later, key -> files.store().size(key).isPresent());
    if (present.contains(true)) {
      requireRecord(next, later.get(present.indexOf(true)));
    }
  }

  /** Looks again after the witness has been seen, since a writer may have been at work. */
  private void requireRecord(long number, String witness) {
    if (!files.exists(number)) {
      throw files.lost(number, witness);
    }
  }

  /** Fails unless the log has come as far as {@code number}, as the file {@code witness} says. */
  void requireReached(long number, String witness) {
    if (number > known().number()) {
      long next = latest().number() + 1;
      if (number >= next) {
        throw files.lost(next, witness);
      }
    }
  }

  /** Lists the log's files, and fails if they show that any record is missing. */
  void requireWhole() {
    requireReached(files.readHint(), LogLayout.HINT);
    long last = known().number();
    String newest = LogLayout.recordKey(last);
    long[] present;
    try (Stream<ObjectStore.Listed> all = files.store().list(LogLayout.FOLDER)) {
      present =
          all.map(ObjectStore.Listed::key)
              .filter(key -> LogLayout.numberOf(key).isPresent())
              .mapToLong(this::checkedRecordNumber)
              .filter(number -> number >= 0)
              .sorted()
              .toArray();
    }
    for (int number = 0; number <= last; number++) {
      if (number >= present.length || present[number] != number) {
        throw number == last
            ? StoreErrors.missing(files.locationOf(last))
            : files.lost(number, newest);
      }
    }
  }

  /** The number of the record with this key, or -1 for an index. */
  private long checkedRecordNumber(String key) {
    Cancellation.current().check();
    long number = LogLayout.numberOf(key).orElseThrow();
    requireReached(number, key);
    return key.equals(LogLayout.recordKey(number)) ? number : -1;
  }

  /**
   * Whether the store still holds the history read so far, and has not been replaced by another
   * warehouse or restored from a backup. This is one request.
   */
  boolean isCurrent() {
    if (!replaced && !files.holds(known())) {
      replaced = true;
    }
    return !replaced;
  }

  /**
   * Refuses to extend a history that the store no longer holds. The record would follow a gap, and
   * {@link #isCurrent} would find it in place. A remote store is not asked, since that would add a
   * round trip to every commit.
   */
  void requireCurrent(LogState state) {
    if (replaced || (!files.isRemote() && !files.holdsHeader(state))) {
      throw files.replaced();
    }
  }

  LogState known() {
    return requireNonNull(known.get());
  }

  /** The state now. When nothing has happened, this is one request. */
  LogState latest() {
    LogState state = known();
    for (int replayed = 0; ; ) {
      // Fetch more records at once, the further behind we turn out to be.
      int toCheckpoint = CHECKPOINT_INTERVAL - Math.floorMod(state.number(), CHECKPOINT_INTERVAL);
      int wanted = Math.min(toCheckpoint, replayed < 2 ? 1 : 2 * replayed);
      List<LogRecord> run = files.findRun(state.number() + 1, wanted);
      if (replayed == 0 && !run.isEmpty() && !continues(state, run.get(0))) {
        // The new records belong to another history, and isCurrent would find the last in place.
        replaced = true;
      }
      for (LogRecord record : run) {
        state = replay(state, record);
      }
      if (run.size() < wanted) {
        return advance(state);
      }
      replayed += wanted;
      if (known().number() > state.number()) {
        // Another thread has got further, and may be writing faster than this one can read.
        state = known();
        replayed = 0;
      } else if (replayed > 2 && wanted == toCheckpoint) {
        long last = files.lastFrom(state.number(), CHECKPOINT_INTERVAL);
        state = last == state.number() ? state : replay(state, files.read(last));
      }
    }
  }

  private boolean continues(LogState state, LogRecord next) {
    return state.number() < 0
        || (next.follows() == null ? files.holds(state) : next.follows().equals(state.writeId()));
  }

  private LogState replay(LogState before, LogRecord record) {
    objects.replayed(record);
    onReplay.accept(record);
    return LogState.after(record, before.values());
  }

  /** Returns the newest state known, which is this one or a later. */
  LogState advance(LogState state) {
    return raise(known, state);
  }

  static LogState raise(AtomicReference<LogState> newest, LogState state) {
    while (true) {
      LogState before = requireNonNull(newest.get());
      if (before.number() >= state.number()) {
        return before;
      }
      if (newest.compareAndSet(before, state)) {
        return state;
      }
    }
  }

  /** The state after a record that exists. */
  LogState at(long number) {
    LogState state = beforeFirst;
    for (long next = number - number % CHECKPOINT_INTERVAL; next <= number; next++) {
      state = LogState.after(objects.records().read(next).record(), state.values());
    }
    return state;
  }
}
