package dev.anabranch.database.constraint;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.key.KeyHash;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The keys of some rows that were just written, to be looked up in their table. */
final class NewKeys {
  private static final int BATCH_ROWS = 2048;

  private final List<Integer> positions;
  private final Vector[] keys;

  /** {@code positions} are those of the key's columns in the table. None may be nested. */
  NewKeys(List<Integer> positions, List<Field> fields) {
    this.positions = positions;
    this.keys = new Vector[fields.size()];
    Arrays.setAll(keys, part -> new Vector(fields.get(part).type()));
  }

  /** Adds the keys in these columns of the batch, but for those with a null. */
  void add(Batch batch, List<Integer> columns) {
    int[] rows = new int[batch.size()];
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      boolean complete = true;
      for (int column : columns) {
        complete &= !batch.column(column).isNull(row);
      }
      rows[count] = row;
      count += complete ? 1 : 0;
    }
    for (int part = 0; part < keys.length; part++) {
      Vectors.append(batch.column(columns.get(part)), rows, count, keys[part]);
    }
  }

  int size() {
    return keys[0].size();
  }

  long retainedBytes() {
    return new Batch(keys, size()).retainedBytes();
  }

  /** A batch whose first row is one of the keys that the table holds more than once. */
  Optional<Batch> findRepeated(RowSource table, MemoryBudget memory, Cancellation cancellation) {
    if (size() == 0) {
      return Optional.empty();
    }
    Sightings sightings = new Sightings();
    ScanRequest request =
        new ScanRequest(
            positions, condition(), BATCH_ROWS, memory, cancellation, new ScanCounters());
    try (Scan scan = table.scan(request);
        Scan.Reader reader = scan.newReader()) {
      Vector[] stored = new Vector[keys.length];
      for (int morsel = 0; morsel < scan.morselCount(); morsel++) {
        reader.open(morsel);
        for (int count = reader.advance(); count > 0; count = reader.advance()) {
          cancellation.check();
          for (int part = 0; part < stored.length; part++) {
            stored[part] = reader.read(part, Vectors.allRows(count), count);
          }
          int repeated = sightings.add(stored, count);
          if (repeated >= 0) {
            return Optional.of(row(repeated));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** A list for each column, which statistics can test, and the combinations, for an index. */
  private Pruning condition() {
    List<Pruning> parts = new ArrayList<>();
    List<List<Object>> columns = new ArrayList<>();
    for (int part = 0; part < keys.length; part++) {
      List<Object> values = new ArrayList<>(size());
      for (int row = 0; row < size(); row++) {
        values.add(requireNonNull(Values.get(keys[part], row)));
      }
      columns.add(values);
      parts.add(new Pruning.In(positions.get(part), keys.length == 1 ? values : distinct(values)));
    }
    if (keys.length > 1 && size() > 1) {
      parts.add(
          new Pruning.Or(
              IntStream.range(0, size()).mapToObj(row -> equalTo(columns, row)).toList()));
    }
    return parts.size() == 1 ? parts.get(0) : new Pruning.And(parts);
  }

  private static List<Object> distinct(List<Object> values) {
    Set<Object> seen = new HashSet<>();
    List<Object> kept = new ArrayList<>(values);
    kept.removeIf(
        value -> !seen.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value));
    return kept;
  }

  private Pruning equalTo(List<List<Object>> columns, int row) {
    List<Pruning> parts = new ArrayList<>();
    for (int part = 0; part < keys.length; part++) {
      parts.add(
          new Pruning.Compare(
              positions.get(part), Pruning.Operator.EQUAL, columns.get(part).get(row)));
    }
    return new Pruning.And(parts);
  }

  private Batch row(int row) {
    Vector[] values = new Vector[keys.length];
    for (int part = 0; part < keys.length; part++) {
      values[part] = new Vector(keys[part].type());
      Vectors.append(keys[part], new int[] {row}, 1, values[part]);
    }
    return new Batch(values, 1);
  }

  /** Which of the keys a scan has met: a hash table with linear probing. */
  private final class Sightings {
    private final int[] hashes = new int[size()];
    private final boolean[] seen = new boolean[size()];

    /** A key's row plus one, or 0. */
    private final int[] slots = new int[4 * Integer.highestOneBit(size())];

    Sightings() {
      KeyHash.hash(keys, size(), hashes, 0);
      for (int row = 0; row < size(); row++) {
        slots[slotOf(keys, row, hashes[row])] = row + 1;
      }
    }

    /** The row of a key that has now been met twice, or -1. */
    int add(Vector[] stored, int count) {
      int[] storedHashes = new int[count];
      KeyHash.hash(stored, count, storedHashes, 0);
      for (int row = 0; row < count; row++) {
        int known = slots[slotOf(stored, row, storedHashes[row])] - 1;
        if (known >= 0) {
          if (seen[known]) {
            return known;
          }
          seen[known] = true;
        }
      }
      return -1;
    }

    /** The slot that holds the key, or the free one where it belongs. */
    private int slotOf(Vector[] columns, int row, int hash) {
      int mask = slots.length - 1;
      for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
        int known = slots[slot] - 1;
        if (known < 0 || (hashes[known] == hash && matches(columns, row, known))) {
          return slot;
        }
      }
    }

    private boolean matches(Vector[] columns, int row, int known) {
      for (int part = 0; part < keys.length; part++) {
        if (Ordering.compare(columns[part], row, keys[part], known) != 0) {
          return false;
        }
      }
      return true;
    }
  }
}
