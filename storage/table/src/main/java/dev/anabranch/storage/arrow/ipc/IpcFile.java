package dev.anabranch.storage.arrow.ipc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.io.BufferedInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.flatbuf.Footer;
import org.jspecify.annotations.Nullable;

/**
 * A file in either of Arrow's IPC formats, whatever its name. The file format lists its record
 * batches, so each is a morsel. A stream is one morsel.
 */
public final class IpcFile {
  static final byte[] MAGIC = "ARROW1".getBytes(UTF_8);
  private static final byte[] FEATHER_1 = "FEA1".getBytes(UTF_8);
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC.length;
  private static final int MAX_FOOTER_BYTES = 256 << 20;
  private static final int READ_BYTES = 64 << 10;

  private final ObjectStore store;
  private final ObjectStore.Listed listed;
  private final String location;
  private final List<Field> fields;

  /** Null for a stream. */
  private final @Nullable Footer footer;

  /** How many rows come before each record batch, as far as anyone has asked. */
  private final List<Long> firstRows = new ArrayList<>(List.of(0L));

  /** Reads the schema. */
  public IpcFile(ObjectStore store, ObjectStore.Listed listed) {
    this.store = store;
    this.listed = listed;
    this.location = store.locationOf(listed.key());
    try (ObjectStore.Reader file = store.open(listed)) {
      Footer index = ArrowErrors.<@Nullable Footer>guarded(location, () -> readFooter(file));
      MemoryBudget none = MemoryBudget.unlimited();
      this.footer = index;
      this.fields =
          index == null
              ? new IpcStream(from(file, 0), location, 1, none).fields()
              : ArrowErrors.guarded(location, () -> importOf(index, none).columns());
    }
  }

  private @Nullable Footer readFooter(ObjectStore.Reader file) {
    long size = listed.size();
    byte[] start = read(file, 0, (int) Math.min(size, MAGIC.length));
    if (Arrays.equals(Arrays.copyOf(start, FEATHER_1.length), FEATHER_1)) {
      throw SqlState.NOT_SUPPORTED.error(
          "%s is a file of Feather's version 1, which is not supported. Write version 2.",
          location);
    } else if (!Arrays.equals(start, MAGIC)) {
      return null;
    }
    byte[] trailer =
        size < TRAILER_BYTES
            ? new byte[TRAILER_BYTES]
            : read(file, size - TRAILER_BYTES, TRAILER_BYTES);
    int length = IpcMessage.littleEndian(trailer).getInt();
    if (!Arrays.equals(trailer, Integer.BYTES, TRAILER_BYTES, MAGIC, 0, MAGIC.length)
        || length <= 0
        || length > Math.min(MAX_FOOTER_BYTES, size - TRAILER_BYTES)) {
      throw ArrowErrors.damaged(
          location, "it has no footer, so it was cut short or its writer was not closed");
    }
    Footer index =
        Footer.getRootAsFooter(
            IpcMessage.littleEndian(read(file, size - TRAILER_BYTES - length, length)));
    Objects.checkIndex(index.recordBatchesLength(), length);
    return index;
  }

  private static byte[] read(ObjectStore.Reader file, long position, int length) {
    byte[] bytes = new byte[length];
    if (length > 0) {
      file.readFully(position, bytes, 0, length);
    }
    return bytes;
  }

  private ArrayImport importOf(Footer index, MemoryBudget memory) {

    return new ArrayImport(
        location, IpcSchemas.fieldsOf(index.schema(), index.version(), location), memory);
  }

  /** The file's bytes from a position on. */
  private InputStream from(ObjectStore.Reader file, long start) {
    long size = listed.size();
    Objects.checkIndex(start, size + 1);
    InputStream ranges =
        new InputStream() {
          private long position = start;

          @Override
          public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            int count = (int) Math.min(length, size - position);
            if (count > 0) {
              file.readFully(position, target, offset, count);
            }
            position += count;
            return count == 0 && length > 0 ? -1 : count;
          }
        };
    return new BufferedInputStream(ranges, READ_BYTES);
  }

  private IpcMessage messageAt(InputStream in) {
    IpcMessage message = IpcMessage.read(in, location);
    if (message == null) {
      throw ArrowErrors.damaged(location, "its footer lists a batch that is not there");
    }
    return message;
  }

  public List<Field> fields() {
    return fields;
  }

  public int morselCount() {
    return footer == null ? 1 : footer.recordBatchesLength();
  }

  /** It reads the headers of the morsels before, so only errors should ask. */
  public synchronized long rowsBefore(int morsel) {
    if (morsel >= firstRows.size()) {
      try (ObjectStore.Reader file = store.open(listed)) {
        for (int known = firstRows.size() - 1; known < morsel; known++) {
          int index = known;
          long rows =
              ArrowErrors.guarded(
                  location,
                  () ->
                      messageAt(from(file, requireNonNull(footer).recordBatches(index).offset()))
                          .batch()
                          .length());
          firstRows.add(firstRows.get(known) + rows);
        }
      }
    }
    return firstRows.get(morsel);
  }

  /** One pass over some of the columns. Threads may read different morsels at once. */
  public final class Pass implements AutoCloseable {
    private final ScanRequest request;
    private final Set<Integer> wanted;
    private final ObjectStore.Reader file = store.open(listed);
    private @Nullable ArrayImport arrays;

    private Pass(ScanRequest request) {
      this.request = request;
      this.wanted = Set.copyOf(request.fields());
    }

    /** Its batches have a vector for each of the file's columns, which is empty if not wanted. */
    public BatchStream read(int morsel) {
      if (footer == null) {
        return new IpcStream(
            from(file, 0), listed.size(), location, wanted, request.batchRows(), request.memory());
      }
      MemoryBudget.Reservation reserved =
          request.memory().reservation("a record batch of Arrow data");
      try {
        BatchStream rows =
            ArrowErrors.guarded(
                location, () -> readBatch(requireNonNull(footer), morsel, reserved));
        return new BatchStream() {
          @Override
          public @Nullable Batch next() {
            return rows.next();
          }

          @Override
          public void close() {
            reserved.close();
          }
        };
      } catch (RuntimeException e) {
        reserved.close();
        throw e;
      }
    }

    private BatchStream readBatch(Footer index, int morsel, MemoryBudget.Reservation reserved) {
      ArrayImport by = withDictionaries(index, reserved);
      InputStream in = from(file, index.recordBatches(morsel).offset());
      IpcMessage message = messageAt(in);
      return message.rows(
          message.body(in, listed.size(), reserved), by, wanted, request.batchRows(), reserved);
    }

    /** In a file, all batches share one state of each dictionary, with every delta applied. */
    private synchronized ArrayImport withDictionaries(
        Footer index, MemoryBudget.Reservation reserved) {
      if (arrays != null) {
        return arrays;
      }
      ArrayImport loading = importOf(index, request.memory());
      try {
        Set<Long> ids = loading.dictionariesOf(wanted);
        Set<Long> seen = new HashSet<>();
        for (int i = 0; i < index.dictionariesLength() && !ids.isEmpty(); i++) {
          InputStream in = from(file, index.dictionaries(i).offset());
          IpcMessage message = messageAt(in);
          if (!seen.add(message.dictionary().id()) && !message.dictionary().isDelta()) {
            throw ArrowErrors.damaged(location, "it replaces a dictionary, as only a stream may");
          }
          message.readDictionary(message.body(in, listed.size(), reserved), loading, ids, reserved);
        }
      } catch (RuntimeException e) {
        loading.close();
        throw e;
      }
      arrays = loading;
      return loading;
    }

    @Override
    public synchronized void close() {
      try (file) {
        if (arrays != null) {
          arrays.close();
        }
      }
    }
  }

  public Pass open(ScanRequest request) {
    return new Pass(request);
  }
}
