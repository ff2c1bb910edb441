package dev.anabranch.storage.commit;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A commit's skip pointers, which make its first parents a skip list. Level k points to the nearest
 * ancestor whose depth is a multiple of 8^k. A commit at depth 203 has these:
 *
 * <pre>
 *      ... 192 ... 200  201  202  203
 *           ^       ^________________|  level 1
 *           |________________________|  level 2
 * </pre>
 *
 * <p>So any ancestor is at most seven steps away on each level, and a new commit's pointers follow
 * from its parent's without reading any other commit.
 *
 * @param depth the number of first parents back to a commit that has no ancestry recorded
 * @param linear how many steps back, from this commit on, start at a commit with just one parent
 * @param skips the pointers from level 1 up, leaving out those that would lead to depth 0
 * @param touched for each pointer, a Bloom filter of the catalog keys that this commit and those
 *     that the pointer passes over have changed
 */
record Ancestry(long depth, long linear, List<Hash> skips, @Nullable List<Long> touched) {
  static final Ancestry NONE = new Ancestry(0, 0, List.of(), null);

  private static final int FAN_OUT = 8;

  /**
   * That of a child of {@code parent}, whose own ancestry this is.
   *
   * @param changed the keys of the entries in which the child differs from it
   */
  Ancestry ofChild(Hash parent, boolean merge, Supplier<List<String>> changed) {
    long own = 0;
    for (String key : depth < FAN_OUT ? List.<String>of() : changed.get()) {
      own |= bitsOf(key);
    }
    List<Hash> next = new ArrayList<>();
    List<Long> filters = new ArrayList<>();
    for (long stride = FAN_OUT; stride <= depth; stride *= FAN_OUT) {
      boolean restarts = depth % stride == 0;
      filters.add(restarts ? own : own | touched(next.size()));
      next.add(restarts ? parent : skips.get(next.size()));
    }
    return new Ancestry(
        depth + 1,
        merge ? 0 : linear + 1,
        List.copyOf(next),
        filters.isEmpty() ? null : List.copyOf(filters));
  }

  private long touched(int level) {
    return touched == null ? -1 : touched.get(level);
  }

  private static long bitsOf(String key) {
    CRC32C checksum = new CRC32C();
    checksum.update(key.getBytes(StandardCharsets.UTF_8));
    long value = checksum.getValue();
    return 1L << (value % 64) | 1L << (value / 64 % 64);
  }

  /** The pointers that pass over no change of these keys, the farthest first. */
  List<Hash> pointersPast(Collection<String> keys) {
    long[] bits = keys.stream().mapToLong(Ancestry::bitsOf).toArray();
    List<Hash> pointers = new ArrayList<>();
    for (int level = 0; level < skips.size(); level++) {
      long filter = touched(level);
      if (Arrays.stream(bits).anyMatch(key -> (filter & key) == key)) {
        break;
      }
      pointers.add(0, skips.get(level));
    }
    return pointers;
  }

  /** The farthest first. */
  List<Commit.Skip> pointers() {
    List<Commit.Skip> pointers = new ArrayList<>();
    long stride = FAN_OUT;
    for (Hash target : skips) {
      pointers.add(0, new Commit.Skip(target, (depth - 1) % stride + 1));
      stride *= FAN_OUT;
    }
    return pointers;
  }
}
