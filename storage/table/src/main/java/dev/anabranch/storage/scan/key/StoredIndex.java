package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.cache.CacheSlot;
import dev.anabranch.storage.cache.MetadataCache;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An index that is read from its {@link IndexFile}, a block at a time. */
final class StoredIndex implements FileIndex {
  /** Each miss doubles the blocks that the next one reads, up to 2 to this power. */
  private static final int MAX_DOUBLINGS = 7;

  /** An index file is a function of its data file, so a rewritten one has the same blocks. */
  private record BlockKey(Object index, int block) implements MetadataCache.Key<long[]> {}

  private final IndexFile.Directory directory;
  private final List<CacheSlot<long[]>> blocks;
  private final AtomicInteger doublings = new AtomicInteger();

  /** {@code name} tells the index from all others in the cache. */
  StoredIndex(IndexFile.Directory directory, Object name, MetadataCache cache) {
    this.directory = directory;
    this.blocks =
        IntStream.range(0, directory.blocks())
            .mapToObj(
                block -> new CacheSlot<>(cache, new BlockKey(name, block), all -> 8L * all.length))
            .toList();
  }

  @Override
  public boolean find(KeyProbe probe, int value, Positions out, @Nullable Loader loader) {
    long lowest = IndexEntries.lowest(probe.hash(value));
    long highest = lowest | IndexEntries.POSITION_MASK;
    long[] firsts = directory.firstEntries();
    for (int block = Math.max(0, IndexEntries.firstAtLeast(firsts, lowest) - 1);
        block < firsts.length && firsts[block] <= highest && !out.overflows();
        block++) {
      long[] entries = blocks.get(block).find();
      if (entries == null) {
        entries = loader == null ? null : load(block, loader);
        if (entries == null) {
          return false;
        }
      }
      IndexEntries.find(entries, probe.hash(value), out);
    }
    return true;
  }

  private long @Nullable [] load(int block, Loader loader) {
    int run =
        loader.hasRoom() ? 1 << doublings.getAndUpdate(n -> Math.min(MAX_DOUBLINGS, n + 1)) : 1;
    int first = block / run * run;
    long[][] read = loader.read(directory, first, Math.min(run, blocks.size() - first));
    if (read == null) {
      return null;
    }
    for (int i = 0; i < read.length; i++) {
      blocks.get(first + i).put(read[i]);
    }
    return read[block - first];
  }

  @Override
  public long heapBytes() {
    return 256 + 128L * blocks.size();
  }
}
