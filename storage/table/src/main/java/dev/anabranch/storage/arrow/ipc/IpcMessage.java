package dev.anabranch.storage.arrow.ipc;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.vector.BatchStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** One message of an IPC stream or file: a flatbuffer, and a body that is read after it. */
record IpcMessage(Message metadata, String source) {
  private static final int MAX_METADATA_BYTES = 64 << 20;

  /** Reads up to the body. Null at the stream's end marker. */
  static @Nullable IpcMessage read(InputStream in, String source) {
    byte[] first = upTo(in, Integer.BYTES, source);
    if (first.length < Integer.BYTES) {
      // The format allows this, but it is also how a stream looks whose writer has died.
      throw ArrowErrors.damaged(
          source, "it has no end marker, so it was cut short or its writer was not closed");
    }
    int length = littleEndian(first).getInt();
    // Before Arrow 0.15, the length came first.
    if (length == MessageSerializer.IPC_CONTINUATION_TOKEN) {
      length = exactly(in, Integer.BYTES, source).getInt();
    }
    if (length < 0 || length > MAX_METADATA_BYTES) {
      throw ArrowErrors.damaged(
          source, "it is no IPC stream or file, or a message has a wrong length");
    }
    return length == 0
        ? null
        : new IpcMessage(Message.getRootAsMessage(exactly(in, length, source)), source);
  }

  static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static ByteBuffer exactly(InputStream in, int length, String source) {
    byte[] bytes = upTo(in, length, source);
    if (bytes.length < length) {
      throw ArrowErrors.damaged(source, "it ends in the middle of a message");
    }
    return littleEndian(bytes);
  }

  private static byte[] upTo(InputStream in, int length, String source) {
    try {
      byte[] bytes = new byte[length];
      int count = in.readNBytes(bytes, 0, length);
      return count == length ? bytes : Arrays.copyOf(bytes, count);
    } catch (IOException | UncheckedIOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read %s: %s", source, e);
    }
  }

  private void require(byte type, String what) {
    if (metadata.headerType() != type) {
      throw ArrowErrors.damaged(source, "there is another message in the place of " + what);
    }
  }

  List<Field> schema() {
    require(MessageHeader.Schema, "the schema");
    return IpcSchemas.fieldsOf((Schema) metadata.header(new Schema()), metadata.version(), source);
  }

  boolean isDictionary() {
    return metadata.headerType() == MessageHeader.DictionaryBatch;
  }

  RecordBatch batch() {
    require(MessageHeader.RecordBatch, "a record batch");
    return (RecordBatch) metadata.header(new RecordBatch());
  }

  DictionaryBatch dictionary() {
    require(MessageHeader.DictionaryBatch, "a dictionary");
    return (DictionaryBatch) metadata.header(new DictionaryBatch());
  }

  /**
   * {@code most} is how long the body can be, as far as is known. It replaces what was reserved.
   */
  ByteBuffer body(InputStream in, long most, MemoryBudget.Reservation reserved) {
    long length = metadata.bodyLength();
    if (length < 0 || length > most) {
      throw ArrowErrors.damaged(source, "it ends in the middle of a message");
    }
    reserved.resize(0);
    return exactly(in, BatchBody.reserve(length, reserved, source), source);
  }

  /** Keeps the dictionary that this message has, if its id is among the wanted. */
  void readDictionary(
      ByteBuffer body, ArrayImport into, Set<Long> wanted, MemoryBudget.Reservation reserved) {
    DictionaryBatch dictionary = dictionary();
    if (wanted.contains(dictionary.id())) {
      Map<Integer, ImportedArray> values =
          new BatchBody(dictionary.data(), body, reserved, source)
              .arrays(List.of(into.dictionaryField(dictionary.id())), Set.of(0));
      into.setDictionary(dictionary.id(), requireNonNull(values.get(0)), dictionary.isDelta());
    }
  }

  BatchStream rows(
      ByteBuffer body,
      ArrayImport by,
      Set<Integer> wanted,
      int batchRows,
      MemoryBudget.Reservation reserved) {
    RecordBatch batch = batch();
    return by.rows(
        new BatchBody(batch, body, reserved, source).arrays(by.fields(), wanted),
        Math.toIntExact(batch.length()),
        batchRows);
  }
}
