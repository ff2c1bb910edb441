package dev.anabranch.storage.parquet.write;

import java.util.Arrays;
import java.util.List;

/** A row group's pages, ready for any file. It shares its encoder's array until it is copied. */
public final class EncodedRowGroup {
  private static final int BYTES_PER_CHUNK_DESCRIPTION = 256;

  final byte[] bytes;
  final int length;
  final List<EncodedChunk> chunks;
  final int rows;

  EncodedRowGroup(byte[] bytes, int length, List<EncodedChunk> chunks, int rows) {
    this.bytes = bytes;
    this.length = length;
    this.chunks = chunks;
    this.rows = rows;
  }

  public EncodedRowGroup copy() {
    return new EncodedRowGroup(Arrays.copyOf(bytes, length), length, chunks, rows);
  }

  /** The heap that a copy takes. */
  public long retainedBytes() {
    return length + (long) BYTES_PER_CHUNK_DESCRIPTION * chunks.size();
  }
}
