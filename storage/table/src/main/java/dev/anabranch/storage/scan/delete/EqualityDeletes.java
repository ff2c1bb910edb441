package dev.anabranch.storage.scan.delete;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.datafile.FileOpener;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RoaringBitmapWriter;

/**
 * Matches data files against equality delete files that compare the same columns.
 *
 * <p>A delete applies to the data files with a lower sequence number. So with the delete files
 * sorted newest first, those of each data file are a prefix of the list, and one hash set of keys
 * serves all data files. With sequence numbers:
 *
 * <pre>
 * deletes   d9  d7  d4     loaded in this order, each key once
 * file 8    --             matches only the keys loaded from d9
 * file 2    ----------     matches all of them
 * </pre>
 *
 * <p>If the set is small enough to keep, each data file is matched by the thread that scans it.
 * Otherwise the first thread works like a block nested-loop join: it loads as many keys as fit,
 * matches every data file against them, and repeats.
 */
final class EqualityDeletes {
  /** A data file, and how many of the delete files apply to it. */
  private static final class Target {
    private final DataFile file;
    private final int deletes;
    private @Nullable RoaringBitmap matches;

    private Target(DataFile file, int deletes) {
      this.file = file;
      this.deletes = deletes;
    }
  }

  private record MatchesKey(FileOpener.Identity dataFile, Hash deleteFiles)
      implements MetadataCache.Key<RoaringBitmap> {}

  /** {@code ends[n]} is the set's {@link DeletedKeys#end} after the first n delete files. */
  private record Loaded(DeletedKeys keys, int[] ends) {}

  private final DeleteReader reader;
  private final List<DeleteFile> newestFirst;
  private final Supplier<List<NestedField>> fields;
  private final List<Target> targets = new ArrayList<>();

  private final Lock lock = new ReentrantLock();
  private final MemoryBudget.Reservation matchesMemory;

  /** Element n is a hash of the identities of the first n + 1 delete files, for cache keys. */
  private final List<Hash> digests = new ArrayList<>();

  private @Nullable Loaded shared;
  private int finished;

  EqualityDeletes(
      DeleteReader reader, List<DeleteFile> newestFirst, Supplier<List<NestedField>> fields) {
    this.reader = reader;
    this.newestFirst = newestFirst;
    this.fields = fields;
    this.matchesMemory = reader.memory().reservation("the rows that equality deletes remove");
  }

  /**
   * Registers a data file, or returns null if its deletes are not a prefix of these. All files must
   * be registered before any is matched. The supplier gives the file's deleted positions, which
   * must not be modified.
   */
  @Nullable Supplier<RoaringBitmap> offer(DataFile file, List<DeleteFile> deletes) {
    for (int i = 0; i < deletes.size(); i++) {
      if (i == newestFirst.size()
          || !newestFirst.get(i).location().equals(deletes.get(i).location())) {
        return null;
      }
    }
    Target target = new Target(file, deletes.size());
    targets.add(target);
    return () -> matches(target);
  }

  private RoaringBitmap matches(Target target) {
    Loaded loaded = DeleteReader.locked(lock, () -> keysFor(target));
    RoaringBitmap found =
        loaded == null ? null : match(target, loaded.keys(), loaded.ends()[target.deletes]);
    return DeleteReader.locked(
        lock,
        () -> {
          if (found != null && target.matches == null) {
            remember(target, found);
          }
          return requireNonNull(target.matches);
        });
  }

  /** The keys to match against, or null if the target's matches are already known. */
  private @Nullable Loaded keysFor(Target target) {
    if (!isKnown(target) && shared == null) {
      load();
    }
    return target.matches == null ? shared : null;
  }

  private boolean isKnown(Target target) {
    RoaringBitmap cached = target.matches == null ? reader.cache().find(keyOf(target)) : null;
    if (cached != null) {
      finish(target, cached);
    }
    return target.matches != null;
  }

  private void load() {
    DeletedKeys keys = new DeletedKeys(reader.memory(), reader.cancellation());
    try (Passes passes = new Passes(keys)) {
      passes.readDeletes();
      MemoryBudget memory = reader.memory();
      // The operators above the scan need memory too, for as long as it runs.
      if (!passes.matchedAny
          && keys.bytes() <= memory.limit() / 4
          && memory.used() <= memory.limit() / 2) {
        shared = new Loaded(keys, passes.ends);
      } else {
        passes.matchAll();
        passes.publish();
      }
    } finally {
      if (shared == null) {
        keys.close();
      }
    }
  }

  /** Fills the set from the delete files, and matches and empties it whenever it is full. */
  private final class Passes implements AutoCloseable {
    private final DeletedKeys keys;
    private final int[] ends = new int[newestFirst.size() + 1];
    private final Map<Target, RoaringBitmap> found = new HashMap<>();
    private final MemoryBudget.Reservation foundMemory =
        reader.memory().reservation("the rows that equality deletes remove");
    private int filesRead;
    private boolean matchedAny;

    Passes(DeletedKeys keys) {
      this.keys = keys;
    }

    void readDeletes() {
      List<NestedField> compared = fields.get();
      EncodedKeys encoded = new EncodedKeys();
      for (DeleteFile delete : newestFirst) {
        reader.forEachBatch(
            delete,
            compared,
            batch -> {
              encoded.encode(batch, compared.size());
              for (int row = keys.add(encoded, 0);
                  row < batch.size();
                  row = keys.add(encoded, row)) {
                matchAll();
              }
            });
        ends[++filesRead] = keys.end();
      }
    }

    void matchAll() {
      matchedAny = true;
      for (Target target : targets) {
        if (!isKnown(target)) {
          RoaringBitmap all = found.computeIfAbsent(target, first -> new RoaringBitmap());
          int end = target.deletes > filesRead ? keys.end() : ends[target.deletes];
          if (end > 0) {
            long before = all.getLongSizeInBytes();
            all.or(match(target, keys, end));
            foundMemory.resize(
                Math.max(0, foundMemory.bytes() + all.getLongSizeInBytes() - before));
          }
        }
      }
      keys.clear();
      Arrays.fill(ends, 0);
    }

    void publish() {
      foundMemory.close();
      found.forEach(
          (target, matches) -> {
            if (target.matches == null) {
              remember(target, matches);
            }
          });
    }

    @Override
    public void close() {
      foundMemory.close();
    }
  }

  private RoaringBitmap match(Target target, DeletedKeys keys, int end) {
    List<NestedField> compared = fields.get();
    RoaringBitmapWriter<RoaringBitmap> matches = RoaringBitmapWriter.writer().get();
    EncodedKeys encoded = new EncodedKeys();
    int[] position = {0};
    reader.forEachBatch(
        target.file,
        compared,
        batch -> {
          encoded.encode(batch, compared.size());
          keys.match(encoded, end, position[0], matches);
          position[0] += batch.size();
        });
    return matches.get();
  }

  private void remember(Target target, RoaringBitmap matches) {
    reader.cache().put(keyOf(target), matches, DeleteReader.trim(matches));
    finish(target, matches);
  }

  /** The matches stay until the scan ends: finding them again would mean loading the keys again. */
  private void finish(Target target, RoaringBitmap matches) {
    matchesMemory.resize(matchesMemory.bytes() + DeleteReader.heapBytes(matches));
    target.matches = matches;
    if (++finished == targets.size() && shared != null) {
      shared.keys().close();
      shared = null;
    }
  }

  private MatchesKey keyOf(Target target) {
    while (digests.size() < target.deletes) {
      String before = digests.isEmpty() ? "" : digests.get(digests.size() - 1).hex();
      String next = reader.files().identityOf(newestFirst.get(digests.size())).content();
      digests.add(Hash.of((before + next).getBytes(StandardCharsets.UTF_8)));
    }
    return new MatchesKey(reader.files().identityOf(target.file), digests.get(target.deletes - 1));
  }
}
