package dev.anabranch.storage.log;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.UniqueNames;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares the log fairly between processes. Retrying is not enough: the winner of a number knows the
 * new state first, and so wins again. Two rules help, and neither is needed for correctness.
 *
 * <ul>
 *   <li>A writer that has lost twice in a row makes a {@linkplain Claims claim}, and the others
 *       wait until it has landed.
 *   <li>A writer that is committing without pause, and has met others, says in each record how soon
 *       it will be back. Nobody writes twice before it has written again, or that time has passed.
 *       So busy writers go round robin, and an occasional one holds nobody up.
 * </ul>
 *
 * <pre>
 *  record  7  8  9  10  11  12  13  14  15
 *  writer  A  A  A  B   A   B   C   A   B     B lost 8 and 9, and claimed; C lost 11 and 12
 * </pre>
 *
 * <p>The queue's leader calls the methods that wait and count.
 */
final class WriterTurns {
  private static final int LOSSES_BEFORE_CLAIM = 2;

  /** A writer that has met nobody looks for a remote claim only once in so many records. */
  private static final int RECORDS_PER_LOOK = 16;

  private static final int RECORDS_REMEMBERED = 256;
  private static final long CONTENDED_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(50);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Another busy writer's last record, and how long it may be waited for. */
  private record Rival(long number, long backNanos) {}

  private final String writer = UniqueNames.next();
  private final boolean remote;

  /** No other process reaches a store in memory. */
  private final boolean shared;

  private final Claims claims;
  private final WriterPace pace = new WriterPace();
  private final Map<String, Rival> rivals = new ConcurrentHashMap<>();
  private volatile long lastOfOthers = -1;

  private long lastOwn = -1;
  private int losses;
  private int sinceLook;
  private boolean behind;
  private long contendedUntil = System.nanoTime();
  private Claims.@Nullable Claim own;

  WriterTurns(ObjectStore store) {
    this.remote = store.isRemote();
    this.shared = !store.isInMemory();
    this.claims = new Claims(store, writer);
  }

  /** Names this open log in its records. */
  String writer() {
    return writer;
  }

  /** Takes note of a record that any thread has read. */
  void observe(LogRecord record) {
    String id = record.writeId();
    String author = id.substring(0, Math.max(0, id.lastIndexOf('-')));
    if (shared && !author.equals(writer)) {
      lastOfOthers = record.number();
      Long back = record.back();
      if (back == null) {
        rivals.remove(author);
      } else {
        long nanos = Math.min(TimeUnit.MICROSECONDS.toNanos(back), LONGEST_WAIT_NANOS);
        rivals.merge(
            author,
            new Rival(record.number(), nanos),
            (one, other) -> one.number() > other.number() ? one : other);
      }
      rivals.values().removeIf(rival -> rival.number() < record.number() - RECORDS_REMEMBERED);
    }
  }

  /** Takes note that a statement has begun, which tells a slow writer from one that pauses. */
  void noteActivity() {
    pace.noteActivity();
  }

  /** Waits until this writer may take the next number. {@code readLog} returns the last one. */
  void await(Cancellation cancellation, LongSupplier readLog) {
    boolean contended = shared && isContended();
    if (shared) {
      pace.beginWrite();
      if (!remote || contended || sinceLook >= RECORDS_PER_LOOK) {
        awaitClaims(cancellation);
      }
    }
    if (!remote || behind || (shared && isContended())) {
      long last = readLog.getAsLong();
      behind = false;
      if (!claims.holds(own)) {
        awaitRivals(cancellation, readLog, last);
      }
    }
  }

  private boolean isContended() {
    return System.nanoTime() - contendedUntil < 0;
  }

  private void noteContention() {
    contendedUntil = System.nanoTime() + CONTENDED_NANOS + pace.patienceNanos();
  }

  private void awaitClaims(Cancellation cancellation) {
    sinceLook = 0;
    claims.look();
    long start = System.nanoTime();
    for (Claims.Claim claim = claims.ofOthers(); claim != null; claim = claims.ofOthers()) {
      noteContention();
      if (claim.key() != null) {
        return;
      }
      pause(cancellation, start);
      claims.look();
    }
    if (losses >= LOSSES_BEFORE_CLAIM && !claims.holds(own)) {
      own = claims.make(null, Duration.ofNanos(4 * pace.patienceNanos()));
    }
  }

  private void awaitRivals(Cancellation cancellation, LongSupplier readLog, long number) {
    long last = number;
    long start = System.nanoTime();
    for (var next = nextInLine(); next != null; next = nextInLine()) {
      if (System.nanoTime() - start > next.getValue().backNanos()) {
        rivals.remove(next.getKey(), next.getValue());
        start = System.nanoTime();
        continue;
      }
      pause(cancellation, start);
      long now = readLog.getAsLong();
      if (now != last) {
        noteContention();
        last = now;
        start = System.nanoTime();
      }
    }
  }

  /** The busy writer that has waited longest, if it has waited longer than this one. */
  private Map.@Nullable Entry<String, Rival> nextInLine() {
    return rivals.isEmpty()
        ? null
        : rivals.entrySet().stream()
            .filter(rival -> rival.getValue().number() < lastOwn)
            .min(Comparator.comparingLong(rival -> rival.getValue().number()))
            .orElse(null);
  }

  /** Looks again soon at first, and less often the longer the wait has lasted. */
  private void pause(Cancellation cancellation, long startNanos) {
    long nanos = Math.max(pace.writeNanos(), System.nanoTime() - startNanos) / 8;
    LockSupport.parkNanos(Math.max(SHORTEST_PAUSE_NANOS, Math.min(nanos, LONGEST_PAUSE_NANOS)));
    cancellation.check();
  }

  /** The {@link LogRecord#back} of the next record. */
  @Nullable Long backWithin() {
    return shared && pace.isBusy() && isContended()
        ? Long.valueOf(TimeUnit.NANOSECONDS.toMicros(pace.patienceNanos()))
        : null;
  }

  void lost(long writeNanos) {
    behind = true;
    losses++;
    pace.noteWrite(writeNanos);
    noteContention();
  }

  void readNextTime() {
    behind = true;
  }

  void landed(long number, long writeNanos) {
    lastOwn = number;
    losses = 0;
    sinceLook++;
    if (shared) {
      claims.release(own);
      own = null;
      pace.noteWrite(writeNanos);
      pace.endWrite();
    }
  }

  /** The key that another process has claimed, as of the last {@link #await}. */
  @Nullable String claimedKey() {
    Claims.Claim claim = claims.ofOthers();
    return claim == null ? null : claim.key();
  }

  /** Any thread may wait so, for as long as another process has a claim on the key. */
  void awaitRelease(String key, Cancellation cancellation) {
    for (long start = System.nanoTime(); RecordDraft.covers(claimedKey(), key); claims.look()) {
      pause(cancellation, start);
    }
  }

  /**
   * Asks other processes to leave the key alone, if any has written after record {@code since}. Any
   * thread may call it. The result ends the claim.
   */
  Runnable claim(String key, Duration time, long since, Cancellation cancellation) {
    if (lastOfOthers <= since) {
      return () -> {};
    }
    Claims.Claim made = claims.make(key, time);
    for (long start = System.nanoTime(); made == null && mustWaitToClaim(key); ) {
      pause(cancellation, start);
      made = claims.make(key, time);
    }
    Claims.Claim claim = made;
    return () -> claims.release(claim);
  }

  /** A long claim on another key is not waited for: the work may well land without one. */
  private boolean mustWaitToClaim(String key) {
    Claims.Claim other = claims.ofOthers();
    return other != null && (other.key() == null || RecordDraft.covers(key, other.key()));
  }
}
