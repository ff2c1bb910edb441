package dev.anabranch.storage.arrow.ipc;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * An Arrow array from outside, in little-endian heap buffers. Nothing about it has been checked.
 *
 * @param field as a message has it: with the type of its values, even if it holds their indices
 */
record ImportedArray(
    Field field,
    int length,
    int nullCount,
    List<ByteBuffer> buffers,
    List<ImportedArray> children) {

  /** Whether a row's bit is set in a buffer. */
  boolean bit(int buffer, int row) {
    return ((buffers.get(buffer).get(row >>> 3) >> (row & 7)) & 1) != 0;
  }

  /** A signed integer of 1, 2, 4 or 8 bytes. */
  long integer(int buffer, int row, int width) {
    ByteBuffer bytes = buffers.get(buffer);
    int at = Math.multiplyExact(row, width);
    return switch (width) {
      case Long.BYTES -> bytes.getLong(at);
      case Integer.BYTES -> bytes.getInt(at);
      case Short.BYTES -> bytes.getShort(at);
      case Byte.BYTES -> bytes.get(at);
      default -> throw new IllegalArgumentException("An integer of " + width + " bytes");
    };
  }

  /** One of its values. An unsigned one of 64 bits keeps its bits. */
  long integer(int row, ArrowType.Int type) {
    long value = integer(1, row, type.getBitWidth() / Byte.SIZE);
    return type.getIsSigned() ? value : value & (-1L >>> (Long.SIZE - type.getBitWidth()));
  }

  /** An offset or a size, which must fit an int. */
  int position(int buffer, int row, int width) {
    return Math.toIntExact(integer(buffer, row, width));
  }
}
