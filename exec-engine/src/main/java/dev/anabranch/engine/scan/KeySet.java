package dev.anabranch.engine.scan;

import static java.util.Objects.requireNonNullElseGet;

import dev.anabranch.engine.hash.BloomFilter;
import dev.anabranch.engine.hash.DenseSet;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.hash.KeyIndex;
import dev.anabranch.engine.hash.LongRange;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Pruning.Operator;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A superset of the values of one key of a join's build side. */
final class KeySet implements KeyTest {
  private static final int ALWAYS_LISTED = 64;

  /** More are listed if they are few beside the scan's rows, since an index may then find them. */
  private static final int MAX_LISTED = 2048;

  private static final int SCAN_ROWS_PER_LISTED = 1024;

  private static final int MAX_BLOOM_KEYS = 1 << 24;

  private interface Test {
    int select(Vector key, int count, int[] rows, int[] scratch);
  }

  private final Test test;

  /** Null if they are too many, or have no Java values to prune by. */
  private final @Nullable List<Object> listed;

  private final @Nullable Object min;
  private final @Nullable Object max;

  private KeySet(
      Test test, @Nullable List<Object> listed, @Nullable Object min, @Nullable Object max) {
    this.test = test;
    this.listed = listed;
    this.min = min;
    this.max = max;
  }

  /** The values of a flat vector, for a scan of so many rows; null if too many to be worth it. */
  static @Nullable KeySet of(Vector keys, int count, double scanRows, KeyIndex.Parallel parallel) {
    LongRange range = LongRange.of(keys, count, keys.nulls(), parallel);
    boolean bounded = range != null && !range.isEmpty();
    Object min = range != null && bounded ? valueOf(range.min(), keys.type()) : null;
    Object max = range != null && bounded ? valueOf(range.max(), keys.type()) : null;
    boolean few =
        count <= ALWAYS_LISTED || count <= Math.min(MAX_LISTED, scanRows / SCAN_ROWS_PER_LISTED);
    List<Object> listed = few && !keys.type().kind().isNested() ? list(keys, count) : null;
    if (few) {
      return new KeySet(new Exact(keys, count), listed, min, max);
    }
    DenseSet dense = DenseSet.of(range, keys, count, keys.nulls(), false, parallel);
    if (dense != null) {
      return new KeySet(testOf(dense), listed, min, max);
    } else if (count > MAX_BLOOM_KEYS) {
      return null;
    }
    Test bloom = bloom(keys, count, parallel);
    return new KeySet(
        range != null && bounded ? within(bloom, range.min(), range.max()) : bloom,
        listed,
        min,
        max);
  }

  private static Test testOf(DenseSet dense) {
    return (key, n, rows, unused) -> dense.select(key.flat(), n, rows);
  }

  /**
   * Tests for a few keys. An index may have found just their rows, so a large bitmap waits until a
   * large batch comes.
   */
  private static final class Exact implements Test {
    private static final int MANY_ROWS = 512;

    private final Vector keys;
    private final int count;
    private volatile @Nullable Test forFew;
    private volatile @Nullable Test forMany;

    Exact(Vector keys, int count) {
      this.keys = keys;
      this.count = count;
    }

    @Override
    public int select(Vector key, int size, int[] rows, int[] scratch) {
      Test test = forMany;
      if (test == null && size >= MANY_ROWS) {
        test = build(false);
        forMany = test;
      } else if (test == null) {
        test = requireNonNullElseGet(forFew, () -> build(true));
        forFew = test;
      }
      return test.select(key, size, rows, scratch);
    }

    private Test build(boolean fewProbes) {
      DenseSet dense = DenseSet.of(keys, count, keys.nulls(), fewProbes, KeyIndex.Parallel.SERIAL);
      if (dense != null) {
        return testOf(dense);
      }
      KeyIndex index =
          KeyIndex.of(
              new Vector[] {keys}, count, keys.nulls(), fewProbes, KeyIndex.Parallel.SERIAL);
      return (key, n, rows, scratch) -> index.find(new Vector[] {key}, n, rows, scratch);
    }
  }

  private static @Nullable Object valueOf(long stored, DataType type) {
    Vector one = new Vector(type);
    one.reset(1);
    one.longs()[0] = stored;
    return Values.get(one, 0);
  }

  private static @Nullable List<Object> list(Vector keys, int count) {
    Set<Object> values = new LinkedHashSet<>();
    for (int row = 0; row < count; row++) {
      Object value = Values.get(keys, row);
      if (value instanceof String text && text.indexOf('\uFFFD') >= 0) {
        return null; // Bytes that are not UTF-8 would not survive as a string.
      } else if (value != null) {
        values.add(value);
      }
    }
    return List.copyOf(values);
  }

  private static Test bloom(Vector keys, int count, KeyIndex.Parallel parallel) {
    BloomFilter filter = new BloomFilter(keys, count, parallel);
    return (key, n, rows, scratch) -> {
      Hashing.hash(new Vector[] {key}, n, scratch);
      return filter.select(scratch, n, rows);
    };
  }

  private static Test within(Test test, long min, long max) {
    return (key, n, rows, scratch) -> {
      int found = test.select(key, n, rows, scratch);
      Vector flat = key.flat();
      long[] values = flat.longs();
      long[] highs = flat.highs();
      int kept = 0;
      for (int i = 0; i < found; i++) {
        int row = rows[i];
        long value = values[row];
        rows[kept] = row;
        boolean narrow = highs == null || highs[row] == value >> 63;
        kept += value >= min && value <= max && narrow && !flat.isNull(row) ? 1 : 0;
      }
      return kept;
    };
  }

  @Override
  public int select(Vector key, int count, int[] rows, int[] scratch) {
    return test.select(key, count, rows, scratch);
  }

  @Override
  public Pruning pruning(int field, DataType type) {
    if (listed != null) {
      List<Object> values = new ArrayList<>(listed.size());
      for (Object key : listed) {
        // A key that the column's type cannot hold matches no row.
        CastUnwrapping.Floor floor = CastUnwrapping.floor(key, type);
        if (floor != null) {
          values.add(floor.value());
        }
      }
      return values.isEmpty() ? Pruning.KEEP_NONE : new Pruning.In(field, values);
    }
    CastUnwrapping.Floor lowest = min == null ? null : CastUnwrapping.floor(min, type);
    CastUnwrapping.Floor highest = max == null ? null : CastUnwrapping.floor(max, type);
    if (lowest == null || highest == null) {
      return Pruning.KEEP_ALL;
    }
    return new Pruning.And(
        List.of(
            new Pruning.Compare(field, Operator.GREATER_OR_EQUAL, lowest.value()),
            new Pruning.Compare(field, Operator.LESS_OR_EQUAL, highest.value())));
  }
}
