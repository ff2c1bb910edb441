package dev.anabranch.storage.write;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/** The positions that a statement deletes in each data file. Safe for many threads. */
public final class PendingDeletes {
  /** The most that a bitmap takes for a position. */
  private static final int BYTES_PER_POSITION = 2;

  private static final int POSITIONS_BETWEEN_COUNTS = 1 << 20;

  private final Map<String, RoaringBitmap> positionsByFile = new HashMap<>();
  private final MemoryBudget.Reservation reservation;
  private long countedBytes;
  private long uncountedPositions;

  public PendingDeletes(MemoryBudget.Reservation reservation) {
    this.reservation = reservation;
  }

  /**
   * Deletes the rows that a scan's {@code _file} and {@code _pos} name. A null file is skipped.
   *
   * @param rowsOut receives the indexes of the input rows, except those whose row was already
   *     deleted
   * @return how many {@code rowsOut} received
   */
  public synchronized int add(Vector file, Vector position, int count, int[] rowsOut) {
    Vector files = file.flat();
    long[] positions = position.flat().longs();
    RoaringBitmap deleted = null;
    int previous = -1;
    int fresh = 0;
    for (int row = 0; row < count; row++) {
      if (!files.isNull(row)) {
        if (deleted == null || !sameFile(files, previous, row)) {
          deleted =
              positionsByFile.computeIfAbsent(
                  Values.getString(files, row), unused -> new RoaringBitmap());
        }
        previous = row;
        if (!deleted.checkedAdd(Math.toIntExact(positions[row]))) {
          continue;
        }
      }
      rowsOut[fresh++] = row;
    }
    account(fresh);
    return fresh;
  }

  private static boolean sameFile(Vector files, int left, int right) {
    int[] starts = files.starts();
    int length = files.lengths()[left];
    return length == files.lengths()[right]
        && (starts[left] == starts[right]
            || Arrays.equals(
                files.bytes(),
                starts[left],
                starts[left] + length,
                files.bytes(),
                starts[right],
                starts[right] + length));
  }

  private void account(int added) {
    uncountedPositions += added;
    if (uncountedPositions > POSITIONS_BETWEEN_COUNTS
        || !reservation.tryResize(countedBytes + uncountedPositions * BYTES_PER_POSITION)) {
      countedBytes = 0;
      uncountedPositions = 0;
      for (RoaringBitmap positions : positionsByFile.values()) {
        positions.runOptimize();
        countedBytes += positions.getLongSizeInBytes();
      }
      reservation.resize(countedBytes);
    }
  }

  /** The live map, not a copy. The caller may change it while no thread adds rows. */
  public synchronized Map<String, RoaringBitmap> byFile() {
    return positionsByFile;
  }
}
