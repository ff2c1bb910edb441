package dev.anabranch.storage.arrow.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.commons.codec.digest.XXHash32;

/**
 * Decompresses one LZ4 frame, which is how pandas writes Feather. Its blocks refer to earlier ones,
 * which lz4-java and aircompressor cannot follow, and Commons Compress is over ten times slower.
 */
final class Lz4Frame {
  private static final int MAGIC = 0x184D2204;
  private static final int VERSION_1 = 0x40;
  private static final int BLOCK_CHECKSUMS = 0x10;
  private static final int CONTENT_SIZE = 0x08;
  private static final int CONTENT_CHECKSUM = 0x04;

  /** The version, a reserved bit, and the flag of an external dictionary. */
  private static final int FIXED_FLAGS = 0xC3;

  private static final int MIN_MATCH = 4;
  private static final int LONGER = 15;

  private final byte[] in;
  private final byte[] out;
  private int read;
  private int written;

  private Lz4Frame(byte[] in, byte[] out) {
    this.in = in;
    this.out = out;
  }

  /** Fills exactly {@code out}, from a little-endian heap buffer. */
  static void decompress(ByteBuffer frame, byte[] out) throws IOException {
    require(frame.getInt() == MAGIC, "it is no LZ4 frame");
    int flags = frame.get();
    require((flags & FIXED_FLAGS) == VERSION_1, "its LZ4 frame has unknown flags");
    // The blocks' largest size, perhaps the content's, and the header's checksum.
    frame.position(frame.position() + 2 + ((flags & CONTENT_SIZE) == 0 ? 0 : Long.BYTES));
    Lz4Frame blocks = new Lz4Frame(frame.array(), out);
    for (int header = frame.getInt(); header != 0; header = frame.getInt()) {
      int length = header & Integer.MAX_VALUE;
      int start =
          frame.arrayOffset() + Objects.checkFromIndexSize(frame.position(), length, frame.limit());
      frame.position(frame.position() + length);
      if ((flags & BLOCK_CHECKSUMS) != 0) {
        requireChecksum(frame.getInt(), frame.array(), start, length);
      }
      blocks.read = start;
      if (header < 0) {
        blocks.copyLiterals(length);
      } else {
        blocks.expand(start + length);
      }
    }
    require(blocks.written == out.length, "it has a wrong length");
    if ((flags & CONTENT_CHECKSUM) != 0) {
      requireChecksum(frame.getInt(), out, 0, out.length);
    }
  }

  /** A block is sequences of literals and a match, of which the last has only literals. */
  private void expand(int end) throws IOException {
    while (true) {
      int token = in[read++];
      copyLiterals(length((token >> 4) & LONGER));
      if (read >= end) {
        require(read == end, "a block has a wrong length");
        return;
      }
      int distance = (in[read] & 0xFF) | (in[read + 1] & 0xFF) << Byte.SIZE;
      read += Short.BYTES;
      require(distance > 0, "a match has no distance");
      int from = written - distance;
      // A match may overlap what it writes, so each copy can be twice as long as the one before.
      for (int left = Math.addExact(length(token & LONGER), MIN_MATCH); left > 0; ) {
        int count = Math.min(left, written - from);
        System.arraycopy(out, from, out, written, count);
        written += count;
        left -= count;
      }
    }
  }

  private int length(int nibble) {
    int length = nibble;
    for (int more = nibble == LONGER ? 0xFF : 0; more == 0xFF; ) {
      more = in[read++] & 0xFF;
      length = Math.addExact(length, more);
    }
    return length;
  }

  private void copyLiterals(int count) {
    System.arraycopy(in, read, out, written, count);
    read += count;
    written += count;
  }

  private static void requireChecksum(int expected, byte[] bytes, int start, int length)
      throws IOException {
    XXHash32 hash = new XXHash32();
    hash.update(bytes, start, length);
    require((int) hash.getValue() == expected, "its checksum is wrong");
  }

  private static void require(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }
}
