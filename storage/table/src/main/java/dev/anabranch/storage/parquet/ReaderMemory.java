package dev.anabranch.storage.parquet;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.parquet.decode.Bytes;

/** Counts what one thread's readers hold against the statement's budget. */
final class ReaderMemory implements AutoCloseable {
  private final MemoryBudget.Reservation reservation;

  ReaderMemory(MemoryBudget budget) {
    this.reservation = budget.reservation("reading Parquet pages");
  }

  void add(long bytes) {
    reservation.resize(reservation.bytes() + bytes);
  }

  Buffer newBuffer() {
    return new Buffer();
  }

  /** An array that is re-used, and is counted before it grows. */
  final class Buffer {
    private byte[] bytes = {};

    /** With {@link Bytes#SLACK} to spare. The old content may be gone. */
    byte[] atLeast(int size) {
      if (bytes.length < size + Bytes.SLACK) {
        int capacity = size + size / 8 + Bytes.SLACK;
        add(capacity - bytes.length);
        bytes = new byte[capacity];
      }
      return bytes;
    }

    void release() {
      add(-bytes.length);
      bytes = new byte[0];
    }
  }

  @Override
  public void close() {
    reservation.close();
  }
}
