package dev.anabranch.storage.version;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.type.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A vacuum's deletions, as transfers see them. A transfer may bring back the very file that a
 * vacuum is about to delete, so each tells the other through the log:
 *
 * <ul>
 *   <li>Before its first round of deletions, and again after any announcement, the vacuum writes a
 *       record and then reads what transfers have listed.
 *   <li>A transfer waits until each running sweep has written a record after its announcement.
 * </ul>
 */
public final class Sweep implements AutoCloseable {
  private static final String KEY = "sweeps";

  /** A sweep that is silent for so long after an announcement has died. A round takes far less. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** One that has been in the log for so long may be struck out by the next. */
  private static final Duration FORGOTTEN = Duration.ofDays(1);

  private static final long POLL_NANOS = Duration.ofMillis(50).toNanos();

  /** A running sweep, and the latest announcement that it knows of. */
  private record Mark(String id, long arrival, long time) {
    static Mark parse(String text) {
      String[] parts = text.split(":");
      return new Mark(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]));
    }

    String text() {
      return id + ":" + arrival + ":" + time;
    }
  }

  private final ArrivalLog arrivals;
  private final NumberedLog log;
  private final long horizon;
  private final String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  private final boolean marks;
  private boolean marked;
  private long seenArrival = Long.MIN_VALUE;
  private Set<String> listed = Set.of();

  /** Without {@code marks}, as for a dry run or on a full disk, it writes nothing. */
  public Sweep(ArrivalLog arrivals, long horizon, boolean marks) {
    this.arrivals = arrivals;
    this.log = arrivals.log();
    this.horizon = horizon;
    this.marks = marks;
  }

  /**
   * Call it before each round of deletions.
   *
   * @return the keys of the files and flushes to spare; empty if the garbage must be found anew,
   *     since a later vacuum may have deleted lists that this one never saw
   */
  public Optional<Set<String>> spared(Cancellation cancellation) {
    if (ArrivalLog.latestIn(log.latest()) != seenArrival) {
      seenArrival = ArrivalLog.latestIn(log.lastKnown());
      if (marks) {
        marked = true;
        log.append(cancellation, this::mark);
      }
      if (seenArrival >= horizon) {
        listed = arrivals.listedSince(horizon);
        if (Horizon.in(log.latest()).number() > horizon) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(listed);
  }

  private Optional<LogRecord.Update> mark(LogState state) {
    long now = Micros.of(Instant.now());
    List<Mark> all = marksIn(state);
    all.removeIf(mark -> mark.id().equals(id) || now - mark.time() > FORGOTTEN.toNanos() / 1000);
    seenArrival = ArrivalLog.latestIn(state);
    all.add(new Mark(id, seenArrival, now));
    return update(state, all);
  }

  private static List<Mark> marksIn(LogState state) {
    List<Mark> all = new ArrayList<>();
    state
        .values()
        .get(KEY)
        .ifPresent(value -> Stream.of(value.split(" ")).map(Mark::parse).forEach(all::add));
    return all;
  }

  private static Optional<LogRecord.Update> update(LogState state, List<Mark> marks) {
    String after =
        marks.isEmpty() ? null : String.join(" ", marks.stream().map(Mark::text).toList());
    return Optional.of(
        new LogRecord.Update("vacuum", KEY, state.values().get(KEY).orElse(null), after));
  }

  private static void remove(NumberedLog log, Predicate<Mark> gone, Cancellation cancellation) {
    log.append(
        cancellation,
        state -> {
          List<Mark> all = marksIn(state);
          return all.removeIf(gone) ? update(state, all) : Optional.empty();
        });
  }

  /** Waits until every sweep that was running at record {@code number} has taken note of it. */
  static void awaitNotice(NumberedLog log, long number, Cancellation cancellation) {
    Predicate<Mark> unaware = mark -> mark.arrival() < number;
    long start = System.nanoTime();
    for (LogState state = log.lastKnown();
        marksIn(state).stream().anyMatch(unaware);
        state = log.latest()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        remove(log, unaware, cancellation);
      } else {
        LockSupport.parkNanos(POLL_NANOS);
        cancellation.check();
      }
    }
  }

  /** Deletes the lists of the transfers that the horizon has passed. */
  public void deleteOldLists() {
    if (ArrivalLog.latestIn(log.lastKnown()) >= 0) {
      arrivals.deleteListsBefore(horizon);
    }
  }

  @Override
  public void close() {
    try {
      if (marked) {
        remove(log, mark -> mark.id().equals(id), Cancellation.NEVER);
      }
    } catch (AnabranchException ignored) {
      // It then looks like a vacuum that was killed, which only delays one transfer.
    }
  }
}
