package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Finds each row's group with as few hash lookups as it can. Keys from a small domain go through a
 * directly indexed array ({@link KeyCodes}), and a run of equal keys is looked up once.
 */
public final class GroupFinder {
  private static final int MIN_ROWS_FOR_SHORTCUTS = 16;
  private static final int MAX_CODERS = 16;

  private final GroupTable table;
  private final KeyCodes coder;

  /**
   * Batches of different grouping sets alternate, and would keep invalidating a single coder. So
   * each set, known by its constant last key, has its own.
   */
  private final IdentityHashMap<Vector, KeyCodes> codersByConstant = new IdentityHashMap<>();

  private final Vector[] lookupKeys;
  private int[] codes = {};
  private int[] lookupRows = {};
  private int[] lookupGroups = {};

  public GroupFinder(GroupTable table, List<DataType> types) {
    this.table = table;
    this.coder = new KeyCodes(types.size());
    this.lookupKeys = Batches.newVectors(types);
  }

  /** Returns whether each row had to be hashed. */
  public boolean find(Vector[] keys, int count, int[] groups) {
    if (count < MIN_ROWS_FOR_SHORTCUTS) {
      table.assign(keys, count, groups);
      return table.isHashing();
    }
    codes = Batches.room(codes, count);
    lookupRows = Batches.room(lookupRows, count);
    lookupGroups = Batches.room(lookupGroups, count);
    KeyCodes chosen = coderFor(keys);
    if (chosen.encode(keys, count, codes)) {
      findByCode(keys, count, chosen.groups(), groups);
    } else if (!findByRun(keys, count, groups)) {
      table.assign(keys, count, groups);
      return table.isHashing();
    }
    return false;
  }

  private KeyCodes coderFor(Vector[] keys) {
    Vector last = keys[keys.length - 1];
    if (last.encoding() != Vector.Encoding.CONSTANT) {
      return coder;
    } else if (codersByConstant.size() < MAX_CODERS) {
      codersByConstant.computeIfAbsent(last.values(), value -> new KeyCodes(keys.length));
    }
    return codersByConstant.getOrDefault(last.values(), coder);
  }

  private void findByCode(Vector[] keys, int count, int[] known, int[] groups) {
    int lowest = 0;
    for (int row = 0; row < count; row++) {
      groups[row] = known[codes[row]] - 1;
      lowest |= groups[row];
    }
    if (lowest >= 0) {
      return;
    }
    int missing = 0;
    for (int row = 0; row < count; row++) {
      if (groups[row] < 0 && known[codes[row]] == 0) {
        known[codes[row]] = -1;
        lookupRows[missing++] = row;
      }
    }
    lookUp(keys, missing);
    for (int i = 0; i < missing; i++) {
      known[codes[lookupRows[i]]] = lookupGroups[i] + 1;
    }
    for (int row = 0; row < count; row++) {
      groups[row] = known[codes[row]] - 1;
    }
  }

  private boolean findByRun(Vector[] keys, int count, int[] groups) {
    if (keys.length != 1 || !Hashing.isPlainLong(keys[0].flat())) {
      return false;
    }
    long[] values = keys[0].flat().longs();
    int run = 0;
    lookupRows[0] = 0;
    groups[0] = 0;
    for (int row = 1; row < count; row++) {
      long difference = values[row] ^ values[row - 1];
      run += (int) ((difference | -difference) >>> 63);
      lookupRows[run] = row;
      groups[row] = run;
    }
    if (run > count * 3 / 4) {
      return false;
    }
    lookUp(keys, run + 1);
    for (int row = 0; row < count; row++) {
      groups[row] = lookupGroups[groups[row]];
    }
    return true;
  }

  private void lookUp(Vector[] keys, int count) {
    table.assign(
        Batches.gather(keys, lookupRows, count, lookupKeys).columns(), count, lookupGroups);
  }

  public long retainedBytes() {
    long codeCount = coder.groups().length;
    for (KeyCodes other : codersByConstant.values()) {
      codeCount += other.groups().length;
    }
    return 4 * codeCount;
  }
}
