package dev.anabranch.storage.scan.key;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.util.zip.CRC32C;

/**
 * Hashes keys so that those equal in SQL hash alike, also after their columns were widened. Index
 * files hold these hashes, so the function is part of the warehouse format.
 */
public final class KeyHash {
  private static final long NULL = Long.MIN_VALUE;

  private KeyHash() {}

  /** Hashes the first {@code count} rows of vectors that are not nested, into {@code out}. */
  public static void hash(Vector[] columns, int count, int[] out, int offset) {
    CRC32C checksum = new CRC32C();
    Vector[] flat = new Vector[columns.length];
    for (int column = 0; column < flat.length; column++) {
      flat[column] = columns[column].flat();
    }
    for (int row = 0; row < count; row++) {
      long state = 0;
      for (Vector column : flat) {
        state = mix(state + word(column, row, checksum));
      }
      out[offset + row] = (int) (state >>> Integer.SIZE);
    }
  }

  private static long word(Vector flat, int row, CRC32C checksum) {
    if (flat.isNull(row)) {
      return NULL;
    }
    return switch (flat.type().layout()) {
      case LONG -> flat.longs()[row];
      // Adding zero turns -0.0 into 0.0.
      case DOUBLE -> Double.doubleToLongBits(flat.doubles()[row] + 0.0);
      case BYTES -> {
        checksum.reset();
        checksum.update(flat.bytes(), flat.starts()[row], flat.lengths()[row]);
        yield checksum.getValue();
      }
      case STRUCT, REPEATED -> throw SqlState.unexpected(flat.type().layout());
    };
  }

  /** MurmurHash3's finalizer. */
  private static long mix(long value) {
    long mixed = (value ^ (value >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }
}
