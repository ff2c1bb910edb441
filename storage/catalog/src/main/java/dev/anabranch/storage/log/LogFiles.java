package dev.anabranch.storage.log;

import static dev.anabranch.storage.log.LogLayout.recordKey;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.retry.Backoff;
import dev.anabranch.storage.retry.CommitOutcome;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The log's records and its hint, as objects in a store. No record is ever deleted. */
final class LogFiles {
  /** A record's write id lies within this many bytes of its start, and no record is shorter. */
  private static final int HEADER_BYTES = 112;

  private static final int SENDS = 6;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** The record that is being published, which our own readers need not parse if they meet it. */
  private static final class Sent {
    final LogRecord record;
    final byte[] content;

    Sent(LogRecord record) {
      this.record = record;
      this.content = record.encode();
    }
  }

  private final ObjectStore store;
  private volatile @Nullable Sent sent;

  LogFiles(ObjectStore store) {
    this.store = store;
  }

  ObjectStore store() {
    return store;
  }

  String locationOf(long number) {
    return store.locationOf(recordKey(number));
  }

  boolean isRemote() {
    return store.isRemote();
  }

  AnabranchException replaced() {
    return SqlState.IO_ERROR.error(
        "The warehouse at %s has been deleted or replaced since this connection was opened."
            + " Nothing was committed. Open a new connection.",
        store.root());
  }

  boolean exists(long number) {
    return store.size(recordKey(number)).isPresent();
  }

  Optional<LogRecord> find(long number) {
    return store.find(recordKey(number)).map(content -> decode(content, number));
  }

  private LogRecord decode(byte[] content, long number) {
    Sent ours = sent;
    return ours != null && ours.record.number() == number && Arrays.equals(ours.content, content)
        ? ours.record
        : LogRecord.decode(content, number, locationOf(number));
  }

  /** Whether the store still has the record that led to this state. An id is unique. */
  boolean holds(LogState state) {
    return state.number() < 0
        || store.find(recordKey(state.number())).filter(all -> hasId(all, state)).isPresent();
  }

  /** The same, but it usually reads only the record's first bytes. */
  boolean holdsHeader(LogState state) {
    if (state.number() >= 0) {
      byte[] header = new byte[HEADER_BYTES];
      try (ObjectStore.Reader reader = store.open(recordKey(state.number()))) {
        reader.readFully(0, header, 0, header.length);
      } catch (AnabranchException e) {
        return holds(state);
      }
      return hasId(header, state) || holds(state);
    }
    return true;
  }

  private static boolean hasId(byte[] content, LogState state) {
    return new String(content, ISO_8859_1).contains("\"writeId\":\"" + state.writeId() + '"');
  }

  /** The error for a record that is gone, though the file {@code witness} was written after it. */
  AnabranchException lost(long number, String witness) {
    return SqlState.MISSING_FILE.error(
        "The log record %s does not exist, though %s shows that it did. Restore the warehouse from"
            + " a backup.",
        locationOf(number), store.locationOf(witness));
  }

  /** Up to {@code count} records from {@code first} on, as far as they follow without a gap. */
  List<LogRecord> findRun(long first, int count) {
    if (count == 1) {
      return find(first).map(List::of).orElse(List.of());
    }
    Stream<Long> numbers = LongStream.range(first, first + count).boxed();
    Stream<Optional<LogRecord>> found =
        store.isRemote()
            ? IoPool.readAll(true, numbers.toList(), this::find).stream()
            : numbers.map(this::find);
    return found.takeWhile(Optional::isPresent).map(Optional::orElseThrow).toList();
  }

  LogRecord read(long number) {
    return find(number).orElseThrow(() -> StoreErrors.missing(locationOf(number)));
  }

  /**
   * Creates the record if its number is free, and resends it while the outcome is in doubt.
   *
   * <p>The race is lost only if another writer's id is at that number: "already exists" may be the
   * answer to our own earlier send. After a failed send the record is sent again, and not just
   * looked for, because that send may still land, or be visible on a disk but not yet synced.
   */
  CommitOutcome<LogRecord> publish(LogRecord record) {
    Sent sending = new Sent(record);
    sent = sending;
    return send(record, sending.content);
  }

  /** Call it once the readers know what has come of the last record. */
  void forgetSent() {
    sent = null;
  }

  private CommitOutcome<LogRecord> send(LogRecord record, byte[] content) {
    long start = System.nanoTime();
    AnabranchException doubt = null;
    boolean interrupted = false;
    try {
      for (int send = 0; send < SENDS && (send < 2 || isPatient(start)); send++) {
        Backoff.pause(send, Cancellation.NEVER);
        // Clear the interrupt for now: it would fail the requests that settle the outcome.
        interrupted |= Thread.interrupted();
        boolean taken = false;
        try {
          if (store.createIfAbsent(recordKey(record.number()), content)) {
            return new CommitOutcome.Done<>(record);
          }
          taken = true;
          return read(record.number()).writeId().equals(record.writeId())
              ? new CommitOutcome.Done<>(record)
              : new CommitOutcome.Retry<>("another writer took log record " + record.number());
        } catch (AnabranchException e) {
          boolean takenByNewerDriver = taken && e.state() == SqlState.NOT_SUPPORTED;
          if (takenByNewerDriver
              || (doubt == null && !taken && e.state() != SqlState.OUTCOME_UNKNOWN)) {
            throw e;
          }
          doubt = e;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return new CommitOutcome.Unknown<>(
        SqlState.OUTCOME_UNKNOWN.error(
            requireNonNull(doubt),
            "It is not known whether the change took effect. Look at sys.reflog before running it"
                + " again. The store said: %s",
            String.valueOf(doubt.getMessage())));
  }

  private static boolean isPatient(long startNanos) {
    return System.nanoTime() - startNanos < PATIENCE.toNanos();
  }

  /** The last of {@code from}, which exists, and the records at multiples of a step after it. */
  long lastFrom(long from, int step) {
    // Exponential and then binary search, which is sound because record numbers have no gaps.
    long found = from;
    long stride = step;
    for (; exists(found + stride); stride *= 2) {
      found += stride;
    }
    for (stride /= 2; stride >= step; stride /= 2) {
      found += exists(found + stride) ? stride : 0;
    }
    return found;
  }

  /** The number of a record that has existed, or -1 if the hint is missing or unreadable. */
  long readHint() {
    byte[] content;
    try {
      content = store.find(LogLayout.HINT).orElse(new byte[0]);
    } catch (AnabranchException e) {
      return -1;
    }
    // The hint of format 1 has no checksum.
    String text =
        new String(Objects.requireNonNullElse(LogRecord.checkedLine(content), content), UTF_8);
    return text.matches("[0-9]{1,15}") ? Long.parseLong(text) : -1;
  }

  void writeHint(long number) {
    store.put(LogLayout.HINT, LogRecord.withChecksum(Long.toString(number).getBytes(UTF_8)));
  }
}
