package dev.anabranch.storage.arrow.ipc;

import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.vector.BatchStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads Arrow's IPC stream format, up to its end marker and no further. */
public final class IpcStream extends ImportedRows {
  private final InputStream in;
  private final long size;
  private final int batchRows;
  private final Set<Integer> wanted;
  private final Set<Long> dictionaries;

  /** All columns. It reads the schema at once. */
  public IpcStream(InputStream in, String source, int batchRows, MemoryBudget memory) {
    this(in, Long.MAX_VALUE, source, null, batchRows, memory);
  }

  /** {@code columns} are those to decode; null for all. */
  IpcStream(
      InputStream in,
      long size,
      String source,
      @Nullable Set<Integer> columns,
      int batchRows,
      MemoryBudget memory) {
    super(ArrowErrors.guarded(source, () -> readSchema(in, source, memory)), memory);
    this.in = in;
    this.size = size;
    this.batchRows = batchRows;
    this.wanted = columns == null ? allColumns() : columns;
    this.dictionaries = arrays.dictionariesOf(wanted);
  }

  private static ArrayImport readSchema(InputStream in, String source, MemoryBudget memory) {
    IpcMessage first = IpcMessage.read(in, source);
    if (first == null) {
      throw ArrowErrors.damaged(source, "it has no schema");
    }
    return new ArrayImport(source, first.schema(), memory);
  }

  @Override
  @Nullable BatchStream nextRecord() {
    return ArrowErrors.<@Nullable BatchStream>guarded(arrays.source(), this::readRecord);
  }

  private @Nullable BatchStream readRecord() {
    for (IpcMessage message = IpcMessage.read(in, arrays.source());
        message != null;
        message = IpcMessage.read(in, arrays.source())) {
      ByteBuffer body = message.body(in, size, reserved);
      if (!message.isDictionary()) {
        return message.rows(body, arrays, wanted, batchRows, reserved);
      }
      message.readDictionary(body, arrays, dictionaries, reserved);
    }
    return null;
  }
}
