package dev.anabranch.storage.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The log's records and its hint, as objects in a store. No record is ever deleted. */
final class LogFiles {
  private static final String HINT = "log/hint";
  private static final int RECORDS_PER_FOLDER = 100_000;
  private static final int SENDS = 6;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final ObjectStore store;

  LogFiles(ObjectStore store) {
    this.store = store;
  }

  private static String keyOf(long number) {
    return String.format(Locale.ROOT, "log/%d/%012d", number / RECORDS_PER_FOLDER, number);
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
    return store.size(keyOf(number)).isPresent();
  }

  Optional<LogRecord> find(long number) {
    String key = keyOf(number);
    return store.find(key).map(bytes -> LogRecord.decode(bytes, number, store.locationOf(key)));
  }

  /**
   * Whether the record with this number is the one that had this id. An id is unique, so nothing is
   * parsed.
   */
  boolean holds(long number, String writeId) {
    return store
        .find(keyOf(number))
        .filter(bytes -> new String(bytes, UTF_8).contains(writeId))
        .isPresent();
  }

  /** Up to {@code count} records from {@code first} on, as far as they follow without a gap. */
  List<LogRecord> findRun(long first, int count) {
    Stream<Long> numbers = LongStream.range(first, first + count).boxed();
    Stream<Optional<LogRecord>> found =
        store.isRemote()
            ? IoPool.readAll(true, numbers.toList(), this::find).stream()
            : numbers.map(this::find);
    return found.takeWhile(Optional::isPresent).map(Optional::orElseThrow).toList();
  }

  LogRecord read(long number) {
    return find(number).orElseThrow(() -> StoreErrors.missing(store.locationOf(keyOf(number))));
  }

  /**
   * Creates the record if its number is free, and resends it while the outcome is in doubt.
   *
   * <p>The race is lost only if another writer's id is at that number: "already exists" may be the
   * answer to our own earlier send. After a failed send the record is sent again, and not just
   * looked for, because that send may still land, or be visible on a disk but not yet synced.
   */
  CommitOutcome<LogRecord> publish(LogRecord record) {
    byte[] content = record.encode();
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
          if (store.createIfAbsent(keyOf(record.number()), content)) {
            return new CommitOutcome.Done<>(record);
          }
          taken = true;
          return read(record.number()).writeId().equals(record.writeId())
              ? new CommitOutcome.Done<>(record)
              : new CommitOutcome.Retry<>("another writer took log record " + record.number());
        } catch (AnabranchException e) {
          if (doubt == null && !taken && e.state() != SqlState.OUTCOME_UNKNOWN) {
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

  /** The number of a recent checkpoint, or 0 if the hint is missing or unreadable. */
  long readHint() {
    try {
      String text = new String(store.read(HINT), UTF_8);
      return text.matches("[0-9]{1,15}") ? Long.parseLong(text) : 0;
    } catch (AnabranchException e) {
      return 0;
    }
  }

  void writeHint(long number) {
    try {
      store.put(HINT, Long.toString(number).getBytes(UTF_8));
    } catch (AnabranchException ignored) {
      // The record has landed, so the change must not seem to fail. A stale hint costs some probes.
    }
  }
}
