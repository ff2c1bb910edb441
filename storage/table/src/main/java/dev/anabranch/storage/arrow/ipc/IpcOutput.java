package dev.anabranch.storage.arrow.ipc;

import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.arrow.ArrowTypes;
import dev.anabranch.storage.arrow.array.ArrowArray;
import dev.anabranch.storage.arrow.array.ArrowMemory;
import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.BufferReads;
import dev.anabranch.storage.arrow.array.RecordStream;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Field;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Record batches as the bytes of Arrow's IPC format, which are made as they are read. Arrow's own
 * writer needs {@code --add-opens}, so it only makes the metadata here. Once a batch has failed,
 * every read fails, and the stream never gets its end marker.
 */
public final class IpcOutput extends InputStream {
  private static final int CHUNK_BYTES = 256 << 10;

  private final Schema schema;
  private final RecordStream records;
  private final boolean asFile;
  private final List<ArrowBlock> blocks = new ArrayList<>();

  /** What is to be read next: first the metadata, and then the buffers of {@link #current}. */
  private ByteBuffer metadata;

  private final Deque<ArrowBuf> body = new ArrayDeque<>();
  private long inBuffer;
  private @Nullable ArrowRecord current;
  private long made;
  private boolean ended;
  private @Nullable AnabranchException failure;

  /** A file is a stream between a magic word and an index. Closing this closes the records. */
  public IpcOutput(List<Field> fields, RecordStream records, boolean asFile) {
    this.schema = ArrowTypes.schema(fields);
    this.records = records;
    this.asFile = asFile;
    ByteBuffer message = framed(MessageSerializer.serializeMetadata(schema, IpcOption.DEFAULT));
    int lead = asFile ? Long.BYTES : 0;
    this.metadata = ByteBuffer.allocate(lead + message.remaining());
    metadata.put(Arrays.copyOf(IpcFile.MAGIC, lead)).put(message).flip();
    this.made = metadata.remaining();
  }

  private static ByteBuffer framed(ByteBuffer message) {
    int length = (int) ArrowMemory.padded(message.remaining());
    return ByteBuffer.allocate(Long.BYTES + length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(MessageSerializer.IPC_CONTINUATION_TOKEN)
        .putInt(length)
        .put(message)
        .clear();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public synchronized int read(byte[] target, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, target.length);
    try {
      return length == 0 ? 0 : copy(target, offset, length);
    } catch (AnabranchException e) {
      failure = e;
      throw ArrowErrors.forApplication(e);
    }
  }

  @Override
  public long transferTo(OutputStream out) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    long total = 0;
    for (int count = readNBytes(chunk, 0, chunk.length);
        count > 0;
        count = readNBytes(chunk, 0, chunk.length)) {
      out.write(chunk, 0, count);
      total += count;
    }
    return total;
  }

  private int copy(byte[] target, int offset, int length) {
    if (failure != null) {
      throw failure;
    } else if (!metadata.hasRemaining() && body.isEmpty()) {
      if (ended) {
        return -1;
      }
      advance();
    }
    if (metadata.hasRemaining()) {
      int count = Math.min(length, metadata.remaining());
      metadata.get(target, offset, count);
      return count;
    }
    ArrowBuf buffer = body.element();
    int count = (int) Math.min(length, buffer.capacity() - inBuffer);
    BufferReads.bytes(buffer, inBuffer, count, target, offset);
    inBuffer += count;
    if (inBuffer == buffer.capacity()) {
      body.remove();
      inBuffer = 0;
    }
    return count;
  }

  private void advance() {
    release();
    ArrowRecord record = records.next();
    current = record;
    if (record == null) {
      ended = true;
      metadata = ending();
      return;
    }
    List<ArrowFieldNode> nodes = new ArrayList<>();
    List<ArrowBuf> buffers = new ArrayList<>();
    record.columns().forEach(column -> flatten(column, nodes, buffers));
    // It holds no buffer, and so needs no closing. Each is padded already.
    ArrowRecordBatch batch =
        new ArrowRecordBatch(
            record.rows(),
            nodes,
            buffers,
            NoCompressionCodec.DEFAULT_BODY_COMPRESSION,
            null,
            true,
            false);
    metadata = framed(MessageSerializer.serializeMetadata(batch, IpcOption.DEFAULT));
    buffers.stream().filter(buffer -> buffer.capacity() > 0).forEach(body::add);
    long bodyBytes = batch.computeBodyLength();
    if (asFile) {
      blocks.add(new ArrowBlock(made, metadata.remaining(), bodyBytes));
    }
    made += metadata.remaining() + bodyBytes;
  }

  private static void flatten(
      ArrowArray array, List<ArrowFieldNode> nodes, List<ArrowBuf> buffers) {
    nodes.add(new ArrowFieldNode(array.length(), array.nullCount()));
    // A slice has its own write index, which is where Arrow looks for a buffer's length.
    array.buffers().forEach(buffer -> buffers.add(buffer.slice(0, buffer.capacity())));
    array.children().forEach(child -> flatten(child, nodes, buffers));
  }

  private ByteBuffer ending() {
    ByteBuffer marker = framed(ByteBuffer.allocate(0));
    if (!asFile) {
      return marker;
    }
    ByteBuffer footer = WriteChannel.serialize(new ArrowFooter(schema, List.of(), blocks));
    int length = footer.remaining();
    return ByteBuffer.allocate(marker.remaining() + length + Integer.BYTES + IpcFile.MAGIC.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(marker)
        .put(footer)
        .putInt(length)
        .put(IpcFile.MAGIC)
        .flip();
  }

  private void release() {
    body.clear();
    if (current != null) {
      current.close();
      current = null;
    }
  }

  @Override
  public void close() {
    // Outside the lock, since this stops a read that is waiting for rows.
    try {
      records.close();
    } finally {
      synchronized (this) {
        failure = SqlState.OBJECT_CLOSED.error("The Arrow stream is closed.");
        release();
      }
    }
  }
}
