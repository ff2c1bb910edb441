package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.storage.vector.TextPrefix;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The least or the greatest text or bytes of each group. Most rows lose on their first eight bytes.
 */
final class TextExtreme implements Accumulator {
  private static final int BYTES_PER_GROUP = 36;
  private static final int MOST_ENTRIES = 1 << 14;

  /** All ones for the greatest, so that a lesser flipped prefix is always the better. */
  private final long flip;

  private byte[] @Nullable [] best = {};
  private long[] prefixes = {};
  private long textBytes;

  /** The entries of a dictionary that the one group has seen, and that cannot win again. */
  private @Nullable Vector dictionary;

  private int seenBy;
  private boolean[] seen = {};

  TextExtreme(boolean greatest) {
    this.flip = greatest ? -1 : 0;
  }

  @Override
  public void ensureGroups(int count) {
    int known = prefixes.length;
    if (count > known) {
      prefixes = GroupArrays.grow(prefixes, count);
      Arrays.fill(prefixes, known, prefixes.length, Long.MAX_VALUE);
      best = Arrays.copyOf(best, prefixes.length);
    }
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    Vector flat = arguments[0].flat();
    byte[] bytes = flat.bytes();
    int[] starts = flat.starts();
    int[] lengths = flat.lengths();
    boolean[] nulls = flat.nulls();
    for (int row = 0; row < count; row++) {
      if (nulls == null || !nulls[row]) {
        offer(groupIds[row], bytes, starts[row], lengths[row]);
      }
    }
  }

  @Override
  public void addToGroup(int group, Vector[] arguments, int count) {
    Vector values = arguments[0];
    if (values.encoding() == Vector.Encoding.DICTIONARY && values.values().size() <= MOST_ENTRIES) {
      addEntries(group, values.values(), values.ids(), count);
      return;
    }
    Vector flat = values.flat();
    byte[] bytes = flat.bytes();
    int[] starts = flat.starts();
    int[] lengths = flat.lengths();
    boolean[] nulls = flat.nulls();
    for (int row = 0; row < count; row++) {
      if (nulls == null || !nulls[row]) {
        offer(group, bytes, starts[row], lengths[row]);
      }
    }
  }

  private void addEntries(int group, Vector entries, int[] ids, int count) {
    if (entries != dictionary || group != seenBy) {
      dictionary = entries;
      seenBy = group;
      seen = new boolean[entries.size()];
    }
    boolean[] known = seen;
    for (int row = 0; row < count; row++) {
      int id = ids[row];
      if (!known[id]) {
        known[id] = true;
        if (!entries.isNull(id)) {
          offer(group, entries.bytes(), entries.starts()[id], entries.lengths()[id]);
        }
      }
    }
  }

  private void offer(int group, byte[] bytes, int start, int length) {
    long prefix = TextPrefix.of(bytes, start, length) ^ flip;
    if (prefix <= prefixes[group]) {
      offer(group, prefix, bytes, start, length);
    }
  }

  private void offer(int group, long prefix, byte[] bytes, int start, int length) {
    byte[] held = best[group];
    if (held != null && prefix == prefixes[group]) {
      int order = Arrays.compareUnsigned(bytes, start, start + length, held, 0, held.length);
      if (flip == 0 ? order >= 0 : order <= 0) {
        return;
      }
    }
    textBytes += length - (held == null ? 0 : held.length);
    best[group] = Arrays.copyOfRange(bytes, start, start + length);
    prefixes[group] = prefix;
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    for (int i = 0; i < count; i++) {
      byte[] value = ((TextExtreme) source).best[sourceGroups[i]];
      if (value != null) {
        offer(targetGroups[i], value, 0, value.length);
      }
    }
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    for (int row = 0; row < count; row++) {
      byte[] value = best[from + row];
      if (value == null) {
        out.setNull(row);
      } else {
        out.setBytes(row, value, 0, value.length);
      }
    }
  }

  @Override
  public long retainedBytes() {
    return (long) BYTES_PER_GROUP * prefixes.length + textBytes + seen.length;
  }
}
