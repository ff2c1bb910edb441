package dev.anabranch.storage.log;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.object.IoPool;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads records that are known to exist, and remembers their hints. On a remote store, a walk
 * through the log in either direction is noticed, and its next records are fetched in parallel.
 */
final class RecordCache {
  /** A walk through one branch's commits may pass over this many records of others. */
  private static final int WIDEST_STEP = 4;

  record Read(LogRecord record, LocationHints.OfRecord hints) {}

  /** The records that were fetched last. */
  private record Window(long first, long last) {}

  private final LogFiles files;
  private final LocationHints hints;
  private final HeapCache<Long, Read> cache = new HeapCache<>("log records");

  /** What the newest records hold, so that their index can be made without reading them again. */
  private final AtomicReferenceArray<LocationHints.@Nullable OfRecord> newest =
      new AtomicReferenceArray<>(2 * LogLayout.RECORDS_PER_INDEX);

  private volatile Window window = new Window(Long.MIN_VALUE / 2, Long.MIN_VALUE / 2);

  RecordCache(LogFiles files, LocationHints hints) {
    this.files = files;
    this.hints = hints;
  }

  Read read(long number) {
    Read read = cache.find(number);
    if (read == null && files.isRemote()) {
      readAhead(number);
      read = cache.find(number);
    }
    if (read == null) {
      return add(files.read(number));
    }
    read.hints().run();
    return read;
  }

  private void readAhead(long number) {
    Window last = window;
    long size = Math.min(IoPool.THREADS, 2 * (last.last() - last.first() + 1));
    Window next = new Window(number, number);
    if (number < last.first() && last.first() - number <= WIDEST_STEP) {
      next = new Window(Math.max(0, number - size + 1), number);
    } else if (number == last.last() + 1) {
      next = new Window(number, number + size - 1);
    }
    window = next;
    prefetch(LongStream.rangeClosed(next.first(), next.last()).boxed().toList());
  }

  /** Fetches records in parallel. A failure is left for whoever really needs that record. */
  void prefetch(List<Long> numbers) {
    List<Long> wanted = numbers.stream().filter(number -> !cache.contains(number)).toList();
    if (wanted.size() > 1) {
      IoPool.readAll(true, wanted, this::tryToFind).forEach(found -> found.ifPresent(this::add));
    }
  }

  private Optional<LogRecord> tryToFind(long number) {
    try {
      return files.find(number);
    } catch (AnabranchException e) {
      return Optional.empty();
    }
  }

  boolean contains(long number) {
    return cache.contains(number);
  }

  /** Keeps a record that was read from the store. */
  Read add(LogRecord record) {
    Read read = new Read(record, note(record));
    cache.put(record.number(), read, record.heapBytes());
    return read;
  }

  /** Forgets the records, some of which have been replaced. */
  void clear() {
    cache.clear();
  }

  /** Remembers only the hints of a record that has landed. */
  LocationHints.OfRecord note(LogRecord record) {
    LocationHints.OfRecord told = hints.of(record);
    told.run();
    newest.updateAndGet(
        slotOf(told.number()), kept -> kept == null || kept.number() < told.number() ? told : kept);
    return told;
  }

  LocationHints.OfRecord hintsOf(long number) {
    LocationHints.OfRecord kept = newest.get(slotOf(number));
    return kept != null && kept.number() == number ? kept : read(number).hints();
  }

  private int slotOf(long number) {
    return (int) (number % newest.length());
  }
}
