package dev.anabranch.storage.log;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Which record holds which object, as far as the records that were used lately tell. It keeps two
 * generations and drops the older when the newer is full, so its size is bounded.
 */
final class LocationHints {
  static final long UNKNOWN = -1;

  private static final int GENERATION = 1 << 13;

  private Table young = new Table();
  private Table old = new Table();
  private volatile int generation;

  /** What one record tells. Running it makes sure that this is still remembered. */
  final class OfRecord implements Runnable {
    private final long number;

    /** Pairs of a prefix and a record number: first the record's own objects, then its hints. */
    private final long[] pairs;

    private final boolean[] commits;
    private volatile int rememberedIn = -1;

    private OfRecord(LogRecord record) {
      List<PackedObject> objects = record.objects();
      this.number = record.number();
      this.pairs = new long[2 * (objects.size() + record.hints().size())];
      this.commits = new boolean[objects.size()];
      int at = 0;
      for (PackedObject object : objects) {
        commits[at / 2] = object.is(Kind.COMMIT);
        pairs[at++] = object.hash().prefix();
        pairs[at++] = number;
      }
      for (Map.Entry<String, Long> hint : record.hints().entrySet()) {
        pairs[at++] = HexFormat.fromHexDigitsToLong(hint.getKey());
        pairs[at++] = hint.getValue();
      }
    }

    long number() {
      return number;
    }

    int objectCount() {
      return commits.length;
    }

    long prefixOf(int object) {
      return pairs[2 * object];
    }

    boolean isCommit(int object) {
      return commits[object];
    }

    @Override
    public void run() {
      if (rememberedIn != generation) {
        rememberedIn = remember(pairs);
      }
    }
  }

  /** Nothing is remembered until the result is run. */
  OfRecord of(LogRecord record) {
    return new OfRecord(record);
  }

  private synchronized int remember(long[] pairs) {
    if (young.size >= GENERATION) {
      old = young;
      young = new Table();
      generation = generation + 1;
    }
    for (int at = 0; at < pairs.length; at += 2) {
      young.put(pairs[at], pairs[at + 1]);
    }
    return generation;
  }

  synchronized long find(Hash hash) {
    long prefix = hash.prefix();
    long number = young.find(prefix);
    return number != UNKNOWN ? number : old.find(prefix);
  }

  /** A hash table with linear probing. A prefix is its own hash code. */
  private static final class Table {
    /** Pairs of a prefix and one more than its record's number. */
    private long[] slots = new long[32];

    private int size;

    long find(long prefix) {
      return slots[slotOf(prefix) + 1] - 1;
    }

    void put(long prefix, long number) {
      int slot = slotOf(prefix);
      size += slots[slot + 1] == 0 ? 1 : 0;
      slots[slot] = prefix;
      // Of two copies, the newer is the less likely to have been emptied.
      slots[slot + 1] = Math.max(slots[slot + 1], number + 1);
      if (4 * size > slots.length) {
        long[] full = slots;
        slots = new long[4 * full.length];
        size = 0;
        for (int at = 0; at < full.length; at += 2) {
          if (full[at + 1] != 0) {
            put(full[at], full[at + 1] - 1);
          }
        }
      }
    }

    private int slotOf(long prefix) {
      int mask = slots.length - 2;
      int slot = (int) prefix & mask;
      while (slots[slot + 1] != 0 && slots[slot] != prefix) {
        slot = (slot + 2) & mask;
      }
      return slot;
    }
  }
}
