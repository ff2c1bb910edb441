package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.scan.prune.BoundValues;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one key that a scan's condition allows. Every wanted row has one of them. */
public final class KeyProbe {
  /** Lists on several columns multiply. Beyond this many combinations, a scan is quicker. */
  private static final int MAX_COMBINATIONS = 4096;

  private final TableKey key;
  private final int[] hashes;

  /** For each value and column, its {@link BoundValues key}. */
  private final Object[][] bounds;

  private KeyProbe(TableKey key, List<Object[]> values, List<Field> columns) {
    this.key = key;
    this.hashes = new int[values.size()];
    this.bounds = values.toArray(new Object[0][]);
    Vector[] vectors = new Vector[key.positions().size()];
    for (int part = 0; part < vectors.length; part++) {
      vectors[part] = new Vector(columns.get(key.positions().get(part)).type());
      vectors[part].reset(bounds.length);
      for (int row = 0; row < bounds.length; row++) {
        Values.set(vectors[part], row, bounds[row][part]);
        bounds[row][part] = BoundValues.ofVector(vectors[part], row);
      }
    }
    KeyHash.hash(vectors, hashes.length, hashes, 0);
  }

  /** For the best of the keys whose leading columns the condition fixes; null if there is none. */
  public static @Nullable KeyProbe of(Pruning condition, List<TableKey> keys, List<Field> columns) {
    TableKey best = null;
    List<Object[]> bestValues = List.of();
    for (TableKey key : keys) {
      for (int length = key.positions().size(); length > 0; length--) {
        TableKey prefix = key.prefix(length);
        List<Object[]> values =
            best == null || prefix.isBetterThan(best)
                ? tuples(condition, prefix.positions())
                : null;
        if (values != null && !values.isEmpty()) {
          best = prefix;
          bestValues = values;
          break;
        }
      }
    }
    return best == null ? null : new KeyProbe(best, bestValues, columns);
  }

  /** The combinations of values that the condition allows the fields; null if it lists none. */
  private static @Nullable List<Object[]> tuples(Pruning condition, List<Integer> fields) {
    if (condition instanceof Pruning.Or or) {
      List<Object[]> all = new ArrayList<>();
      for (Pruning part : or.parts()) {
        List<Object[]> some = tuples(part, fields);
        if (some == null) {
          return product(condition, fields);
        }
        all.addAll(some);
      }
      return all;
    }
    if (condition instanceof Pruning.And and && fields.size() > 1) {
      for (Pruning part : and.parts()) {
        List<Object[]> listed = part instanceof Pruning.Or ? tuples(part, fields) : null;
        if (listed != null) {
          return listed;
        }
      }
    }
    return product(condition, fields);
  }

  private static @Nullable List<Object[]> product(Pruning condition, List<Integer> fields) {
    List<List<Object>> choices = new ArrayList<>(fields.size());
    long count = 1;
    int longest = MAX_COMBINATIONS;
    for (int field : fields) {
      List<Object> values = valuesOf(condition, field);
      if (values == null) {
        return null;
      }
      choices.add(values);
      count *= values.size();
      longest = Math.max(longest, values.size());
      if (count > longest) {
        return null;
      }
    }
    List<Object[]> tuples = new ArrayList<>((int) count);
    for (int number = 0; number < count; number++) {
      Object[] tuple = new Object[fields.size()];
      for (int part = 0, rest = number; part < tuple.length; part++) {
        List<Object> values = choices.get(part);
        tuple[part] = values.get(rest % values.size());
        rest /= values.size();
      }
      tuples.add(tuple);
    }
    return tuples;
  }

  private static @Nullable List<Object> valuesOf(Pruning condition, int field) {
    if (condition instanceof Pruning.Compare compare) {
      boolean fixes = compare.field() == field && compare.operator() == Pruning.Operator.EQUAL;
      return fixes ? List.of(compare.value()) : null;
    } else if (condition instanceof Pruning.In in) {
      return in.field() == field ? in.values() : null;
    } else if (condition instanceof Pruning.And and) {
      List<Object> fewest = null;
      for (Pruning part : and.parts()) {
        List<Object> values = valuesOf(part, field);
        if (values != null && (fewest == null || values.size() < fewest.size())) {
          fewest = values;
        }
      }
      return fewest;
    } else if (condition instanceof Pruning.Or or) {
      List<Object> all = new ArrayList<>();
      for (Pruning part : or.parts()) {
        List<Object> values = valuesOf(part, field);
        if (values == null) {
          return null;
        }
        all.addAll(values);
      }
      return all;
    }
    return null;
  }

  public TableKey key() {
    return key;
  }

  /** How many values there are. */
  public int size() {
    return hashes.length;
  }

  int hash(int value) {
    return hashes[value];
  }

  /** The value's first column, as a {@link BoundValues key}. */
  Object leading(int value) {
    return bounds[value][0];
  }

  /**
   * False only if the value lies outside one of the ranges, which are those of the key's columns.
   */
  boolean isWithin(int value, ValueRange[] ranges) {
    for (int part = 0; part < ranges.length; part++) {
      if (!ranges[part].mayHold(bounds[value][part])) {
        return false;
      }
    }
    return true;
  }
}
