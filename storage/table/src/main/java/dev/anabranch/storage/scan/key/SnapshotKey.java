package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.cache.CacheSlot;
import dev.anabranch.storage.cache.MetadataCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One key in all of a snapshot's files. A table that takes small writes has many small files, and a
 * random key lies within the bounds of each. So once a snapshot has served enough look-ups, their
 * hashes are merged into one summary, which names the few files to probe. Threads share it.
 */
final class SnapshotKey {
  private static final int MIN_SUMMARIZED_FILES = 4;
  private static final int MAX_SUMMARIZED_ROWS = 1 << 18;

  /** Look-ups before the first summary. Each later attempt waits this many times as long. */
  private static final int FIRST_ATTEMPT = 256;

  private static final int BACKOFF = 8;

  /** {@link IndexEntries} with a file's number in place of a position, and the files left out. */
  private static final class Summary {
    final long[] entries;
    final BitSet others;

    Summary(long[] entries, BitSet others) {
      this.entries = entries;
      this.others = others;
    }
  }

  private static final class SummaryKey implements MetadataCache.Key<Summary> {}

  private final FileKey[] files;
  private final CacheSlot<Summary> summary;

  // A lost update only delays a summary.
  private long lookUps;
  private long nextAttempt = FIRST_ATTEMPT;

  SnapshotKey(FileKey[] files, MetadataCache cache) {
    this.files = files;
    this.summary = new CacheSlot<>(cache, new SummaryKey(), known -> 8L * known.entries.length);
  }

  /** The files that may hold one of the probe's values, in their order. */
  List<FileKey> candidates(KeyProbe probe) {
    Summary known = files.length < MIN_SUMMARIZED_FILES ? null : summary(probe.size());
    BitSet wanted = known == null ? null : filesFor(probe, known);
    List<FileKey> candidates = new ArrayList<>();
    for (int file = 0; file < files.length; file++) {
      if ((wanted == null || wanted.get(file)) && files[file].mayHold(probe)) {
        candidates.add(files[file]);
      }
    }
    return candidates;
  }

  private static BitSet filesFor(KeyProbe probe, Summary known) {
    Positions found = new Positions(Long.MAX_VALUE);
    for (int value = 0; value < probe.size(); value++) {
      IndexEntries.find(known.entries, probe.hash(value), found);
    }
    if (found.isEmpty()) {
      return known.others;
    }
    BitSet wanted = new BitSet();
    wanted.or(known.others);
    for (int file : found.ascending(any -> true)) {
      wanted.set(file);
    }
    return wanted;
  }

  private @Nullable Summary summary(int values) {
    lookUps += values;
    if (lookUps >= nextAttempt) {
      nextAttempt = lookUps * BACKOFF;
      summarize();
    }
    return nextAttempt == FIRST_ATTEMPT ? null : summary.find();
  }

  /** Reads nothing: it covers the files whose entries look-ups have already brought in. */
  private void summarize() {
    LongStream.Builder entries = LongStream.builder();
    BitSet others = new BitSet();
    int room = MAX_SUMMARIZED_ROWS;
    // The newest files are the smallest.
    for (int file = files.length - 1; file >= 0; file--) {
      long[] own = files[file].cachedEntries();
      if (own == null || own.length > room) {
        others.set(file);
        continue;
      }
      room -= own.length;
      for (long entry : own) {
        entries.add((entry & ~IndexEntries.POSITION_MASK) | file);
      }
    }
    if (files.length - others.cardinality() >= MIN_SUMMARIZED_FILES) {
      summary.put(new Summary(sortedAndDistinct(entries.build().toArray()), others));
    }
  }

  private static long[] sortedAndDistinct(long[] entries) {
    Arrays.sort(entries);
    int size = 0;
    for (long entry : entries) {
      if (size == 0 || entry != entries[size - 1]) {
        entries[size++] = entry;
      }
    }
    return Arrays.copyOf(entries, size);
  }
}
