package dev.anabranch.storage.arrow.ipc;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Cuts the body of one record batch into arrays, and decompresses those that are wanted. */
final class BatchBody {
  private static final long MAX_BYTES = Integer.MAX_VALUE - 16;

  /** No codec packs more than this many bytes into one. */
  private static final long MAX_RATIO = 1 << 16;

  /** In the place of a buffer's length, says that it was not worth compressing. */
  private static final long UNCOMPRESSED = -1;

  private final RecordBatch batch;
  private final ByteBuffer body;
  private final MemoryBudget.Reservation reserved;
  private final String source;
  private int nextNode;
  private int nextBuffer;
  private int nextView;

  BatchBody(RecordBatch batch, ByteBuffer body, MemoryBudget.Reservation reserved, String source) {
    this.batch = batch;
    this.body = body;
    this.reserved = reserved;
    this.source = source;
  }

  /** Adds room for an array of this length, and returns it. */
  static int reserve(long length, MemoryBudget.Reservation reserved, String source) {
    if (length > MAX_BYTES) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A record batch of %s exceeds 2 GB. Write smaller batches.", source);
    }
    reserved.resize(reserved.bytes() + length);
    return (int) length;
  }

  /** By their positions among the fields. */
  Map<Integer, ImportedArray> arrays(List<Field> fields, Set<Integer> wanted) {
    Map<Integer, ImportedArray> arrays = new TreeMap<>();
    for (int column = 0; column < fields.size(); column++) {
      ImportedArray array = next(fields.get(column), wanted.contains(column));
      if (wanted.contains(column)) {
        arrays.put(column, array);
      }
    }
    if (nextNode != batch.nodesLength() || nextBuffer != batch.buffersLength()) {
      throw ArrowErrors.damaged(source, "a batch does not match the schema");
    }
    return arrays;
  }

  /** Nodes and buffers are listed in the pre-order of the fields. */
  private ImportedArray next(Field field, boolean wanted) {
    FieldNode node = batch.nodes(Objects.checkIndex(nextNode++, batch.nodesLength()));
    boolean indices = field.getDictionary() != null;
    ArrowType type = indices ? field.getDictionary().getIndexType() : ImportedTypes.storage(field);
    long count = TypeLayout.getTypeBufferCount(type);
    if (type instanceof ArrowType.Utf8View || type instanceof ArrowType.BinaryView) {
      count +=
          batch.variadicBufferCounts(
              Objects.checkIndex(nextView++, batch.variadicBufferCountsLength()));
    }
    List<ByteBuffer> buffers = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      Buffer place = batch.buffers(Objects.checkIndex(nextBuffer++, batch.buffersLength()));
      if (wanted) {
        ByteBuffer stored =
            body.slice(Math.toIntExact(place.offset()), Math.toIntExact(place.length()));
        buffers.add(expand(stored.order(ByteOrder.LITTLE_ENDIAN)));
      }
    }
    List<ImportedArray> children = new ArrayList<>();
    for (Field child : indices ? List.<Field>of() : field.getChildren()) {
      children.add(next(child, wanted));
    }
    return new ImportedArray(
        field,
        Math.toIntExact(node.length()),
        Math.toIntExact(node.nullCount()),
        buffers,
        children);
  }

  private ByteBuffer expand(ByteBuffer stored) {
    if (batch.compression() == null || !stored.hasRemaining()) {
      return stored;
    }
    long length = stored.getLong();
    ByteBuffer packed = stored.slice().order(ByteOrder.LITTLE_ENDIAN);
    if (length == UNCOMPRESSED) {
      return packed;
    } else if (length < 0 || length > packed.limit() * MAX_RATIO) {
      throw ArrowErrors.damaged(source, "a compressed buffer has a wrong length");
    }
    byte[] plain = new byte[reserve(length, reserved, source)];
    try {
      if (length > 0) {
        decompress(packed, plain);
      }
    } catch (IOException | ZstdException e) {
      throw ArrowErrors.damaged(source, "a buffer cannot be decompressed (" + e.getMessage() + ")");
    }
    return ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
  }

  private void decompress(ByteBuffer packed, byte[] plain) throws IOException {
    byte codec = batch.compression().codec();
    if (codec == CompressionType.LZ4_FRAME) {
      Lz4Frame.decompress(packed, plain);
    } else if (codec != CompressionType.ZSTD) {
      throw SqlState.NOT_SUPPORTED.error(
          "The Arrow data of %s has the compression %d, which is not supported.", source, codec);
    } else if (Zstd.decompressByteArray(
            plain, 0, plain.length, packed.array(), packed.arrayOffset(), packed.limit())
        != plain.length) {
      throw new IOException("it has a wrong length");
    }
  }
}
