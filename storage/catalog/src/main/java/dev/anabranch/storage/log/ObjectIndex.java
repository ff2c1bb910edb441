package dev.anabranch.storage.log;

import static dev.anabranch.storage.log.LogLayout.RECORDS_PER_INDEX;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.object.IoPool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds packed objects that no hint leads to. Each full range of records has an index file, which
 * follows from the records alone. If one is missing or damaged, its records are read instead.
 */
final class ObjectIndex {
  /** A hash's first eight bytes, its record's place in the range, and whether it is a commit. */
  private static final int ENTRY_BYTES = Long.BYTES + 2;

  /** The objects whose {@code Hash.prefix} has these bits under the mask. */
  record Query(long bits, long mask, boolean commitsOnly) {
    boolean matches(long prefix, boolean isCommit) {
      return (prefix & mask) == bits && (isCommit || !commitsOnly);
    }
  }

  private final LogFiles files;
  private final RecordCache records;

  /** By the number of each range's last record. */
  private final HeapCache<Long, byte[]> cache = new HeapCache<>("log indexes");

  ObjectIndex(LogFiles files, RecordCache records) {
    this.files = files;
    this.records = records;
  }

  /**
   * Visits the records up to {@code newest} that may match, the newest first, until a visit gives a
   * result. Those before {@code since} hold no objects.
   */
  <T> @Nullable T search(Query query, long since, long newest, LongFunction<@Nullable T> visit) {
    long number = newest;
    for (; number >= since && LogLayout.lastOfRange(number) > newest; number--) {
      Cancellation.current().check();
      T found = matches(records.hintsOf(number), query) ? visit.apply(number) : null;
      if (found != null) {
        return found;
      }
    }
    for (int width = 1; number >= since; width = Math.min(2 * width, IoPool.THREADS)) {
      Cancellation.current().check();
      List<Long> ranges = new ArrayList<>();
      for (; number >= since && ranges.size() < width; number -= RECORDS_PER_INDEX) {
        ranges.add(number);
      }
      for (ByteBuffer index : IoPool.readAll(files.isRemote(), ranges, last -> load(last, since))) {
        T found = search(index, query, visit);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private static boolean matches(LocationHints.OfRecord record, Query query) {
    for (int object = 0; object < record.objectCount(); object++) {
      if (query.matches(record.prefixOf(object), record.isCommit(object))) {
        return true;
      }
    }
    return false;
  }

  private static <T> @Nullable T search(
      ByteBuffer index, Query query, LongFunction<@Nullable T> visit) {
    for (int at = index.limit() - ENTRY_BYTES; at >= Long.BYTES; at -= ENTRY_BYTES) {
      if (query.matches(index.getLong(at), index.get(at + Long.BYTES + 1) != 0)) {
        T found = visit.apply(index.getLong(0) + Byte.toUnsignedInt(index.get(at + Long.BYTES)));
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private ByteBuffer load(long last, long since) {
    return ByteBuffer.wrap(
        cache.get(
            last,
            key -> {
              byte[] index = findFile(last).orElseGet(() -> build(last, since));
              return new Weighed<>(index, index.length);
            }));
  }

  private Optional<byte[]> findFile(long last) {
    return files
        .store()
        .find(LogLayout.indexKey(last))
        .map(LogRecord::checkedLine)
        .filter(index -> index.length % ENTRY_BYTES == Long.BYTES)
        .filter(index -> ByteBuffer.wrap(index).getLong() == last + 1 - RECORDS_PER_INDEX);
  }

  private byte[] build(long last, long since) {
    long first = last + 1 - RECORDS_PER_INDEX;
    List<LocationHints.OfRecord> range =
        LongStream.rangeClosed(Math.max(first, since), last).mapToObj(records::hintsOf).toList();
    int objects = range.stream().mapToInt(LocationHints.OfRecord::objectCount).sum();
    ByteBuffer index = ByteBuffer.allocate(Long.BYTES + objects * ENTRY_BYTES).putLong(first);
    for (LocationHints.OfRecord record : range) {
      for (int object = 0; object < record.objectCount(); object++) {
        index.putLong(record.prefixOf(object));
        index.put((byte) (record.number() - first)).put((byte) (record.isCommit(object) ? 1 : 0));
      }
    }
    return index.array();
  }

  /** Writes the index of the range that ends with this record. */
  void write(long last, long since) {
    files.store().put(LogLayout.indexKey(last), LogRecord.withChecksum(build(last, since)));
  }

  /** Writes the indexes that a crash has left out, or that are damaged. */
  void repair(long since, long newest) {
    List<Long> ranges =
        LongStream.iterate(
                LogLayout.lastOfRange(since), last -> last <= newest, n -> n + RECORDS_PER_INDEX)
            .boxed()
            .toList();
    List<Boolean> sound =
        IoPool.readAll(files.isRemote(), ranges, last -> findFile(last).isPresent());
    for (int range = 0; range < ranges.size(); range++) {
      Cancellation.current().check();
      if (!sound.get(range)) {
        write(ranges.get(range), since);
      }
    }
  }
}
