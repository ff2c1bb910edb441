package dev.anabranch.storage.scan.delete;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.FileBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.apache.iceberg.DeleteFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads a Puffin blob of the type {@code deletion-vector-v1}. */
final class DeletionVectors {
  private static final int MAGIC = 0xD1D33964;

  /** The length, the magic number, the count of bitmaps and the checksum. */
  private static final int FRAME = 20;

  private DeletionVectors() {}

  /** The positions below 2^32. */
  static RoaringBitmap read(FileBytes file, DeleteFile delete, MemoryBudget.Reservation reserved) {
    long size = delete.contentSizeInBytes();
    if (size < FRAME || size > Math.min(file.length(), Integer.MAX_VALUE - FRAME)) {
      throw damaged(file, null);
    }
    // The blob, and then its bitmap.
    reserved.resize(2 * size);
    byte[] blob = new byte[(int) size];
    file.read(delete.contentOffset(), blob, 0, blob.length);
    ByteBuffer buffer = ByteBuffer.wrap(blob);
    int length = blob.length - 2 * Integer.BYTES;
    CRC32 checksum = new CRC32();
    checksum.update(blob, Integer.BYTES, length);
    if (buffer.getInt() != length
        || buffer.getInt() != MAGIC
        || buffer.getInt(Integer.BYTES + length) != (int) checksum.getValue()) {
      throw damaged(file, null);
    }
    RoaringBitmap positions = new RoaringBitmap();
    try {
      if (buffer.order(ByteOrder.LITTLE_ENDIAN).getLong() > 0 && buffer.getInt() == 0) {
        positions.deserialize(buffer);
      }
    } catch (IOException | RuntimeException e) {
      throw damaged(file, e);
    }
    return positions;
  }

  private static RuntimeException damaged(FileBytes file, @Nullable Exception cause) {
    String message = "A deletion vector in %s is damaged. Restore the file from a copy.";
    return cause == null
        ? SqlState.DAMAGED_FILE.error(message, file.name())
        : SqlState.DAMAGED_FILE.error(cause, message, file.name());
  }
}
