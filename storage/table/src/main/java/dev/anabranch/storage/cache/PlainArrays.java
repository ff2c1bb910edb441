package dev.anabranch.storage.cache;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.arrow.array.ArrayEncoder;
import dev.anabranch.storage.arrow.array.ArrowArray;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryBudget.Need;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives a cached column as the Arrow array that an application gets. Where its compact array is of
 * another type, the plain one is cached beside it, so that a value is converted only once.
 */
final class PlainArrays {
  private static final ColumnPool POOL = ColumnPool.SHARED;

  private PlainArrays() {}

  /** An array that the caller closes; null if it has yet to be made. */
  static @Nullable ArrowArray find(ColumnPool.Key column) {
    ColumnPool.Key key = column.asPlain();
    ColumnPool.Entry entry = POOL.contains(key) ? POOL.find(key) : null;
    return entry == null ? null : take(entry);
  }

  private static ArrowArray take(ColumnPool.Entry pinned) {
    try {
      return requireNonNull(pinned.column().array()).retain();
    } finally {
      POOL.unpin(pinned);
    }
  }

  /** An array that the caller closes; null if it is too large to make at once. */
  static @Nullable ArrowArray of(ColumnPool.Key column, CachedColumn cached, MemoryBudget budget) {
    DataType type = column.column().type();
    ArrowArray compact = cached.array();
    if (compact != null && ArrayEncoder.isPlain(compact, type)) {
      return compact.retain();
    }
    int[] rows = new int[column.rows()];
    Arrays.setAll(rows, row -> row);
    try (MemoryBudget.Reservation converting = budget.reservation("converting a column")) {
      if (!converting.tryResize(cached.nativeBytes() + 16L * rows.length, Need.OPTIONAL)) {
        return null;
      }
      Vector values = cached.reader(new ColumnBuffers(type)).read(0, rows, rows.length).flat();
      if (type.layout() == Layout.BYTES
          && Arrays.stream(values.lengths(), 0, rows.length).asLongStream().sum()
              > WholeColumn.maxBytes(budget)) {
        return null;
      }
      ArrowArray plain = ArrayEncoder.plain(values, rows.length);
      ColumnPool.Key key = column.asPlain();
      return compact != null && POOL.wants(key, plain.bytes(), 0)
          ? take(POOL.add(key, ArrowColumn.plain(plain)))
          : plain;
    }
  }
}
