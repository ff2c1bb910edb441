package dev.anabranch.storage.spill;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.monitor.EventLog;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A temporary file that many threads append batches to and read them from. */
public final class SpillFile implements AutoCloseable {
  private final Path directory;
  private final List<DataType> types;
  private final Set<SpillFile> openFiles;
  private final AtomicLong size = new AtomicLong();
  private @Nullable FileChannel channel;

  SpillFile(Path directory, List<DataType> types, Set<SpillFile> openFiles) {
    this.directory = directory;
    this.types = types;
    this.openFiles = openFiles;
  }

  public StoredBatch write(Batch batch) {
    ByteBuffer bytes = BatchCodec.encode(batch);
    int length = bytes.remaining();
    long offset = size.getAndAdd(length);
    try {
      FileChannel file = channel();
      while (bytes.hasRemaining()) {
        file.write(bytes, offset + bytes.position());
      }
      return new Block(this, file, offset, length, batch.size());
    } catch (IOException e) {
      failIfInterrupted(e);
      throw SqlState.DISK_FULL.error(
          e,
          "The statement needs more than memory_limit and cannot spill to '%s' (%s). Free some"
              + " space, or set temp_directory to another folder.",
          directory,
          e);
    }
  }

  /** Interrupting a thread that uses a channel closes it for all. */
  private static void failIfInterrupted(IOException failure) {
    if (failure instanceof ClosedChannelException) {
      throw SqlState.CANCELLED.error(failure, "The statement's thread was interrupted.");
    }
  }

  private synchronized FileChannel channel() throws IOException {
    if (channel == null) {
      Files.createDirectories(directory);
      // Where the system allows it, the name is gone at once, so even a killed JVM leaves nothing.
      channel =
          FileChannel.open(
              Files.createTempFile(directory, "anabranch-", ".spill"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      openFiles.add(this);
    }
    return channel;
  }

  @Override
  public synchronized void close() {
    if (channel != null && openFiles.remove(this)) {
      try {
        channel.close();
        EventLog.SPILLS.log(() -> "Spilled " + size.get() + " bytes to a file in " + directory);
      } catch (IOException e) {
        throw SqlState.IO_ERROR.error(e, "Cannot remove a spill file in '%s'.", directory);
      }
    }
  }

  private record Block(SpillFile owner, FileChannel file, long offset, long bytes, int rows)
      implements StoredBatch {
    @Override
    public Batch load() {
      ByteBuffer buffer = ByteBuffer.allocate((int) bytes);
      try {
        while (buffer.hasRemaining()) {
          if (file.read(buffer, offset + buffer.position()) < 0) {
            throw new EOFException();
          }
        }
      } catch (IOException e) {
        failIfInterrupted(e);
        throw SqlState.IO_ERROR.error(e, "Cannot read a spill file in '%s'.", owner.directory);
      }
      return BatchCodec.decode(buffer.flip(), owner.types, rows);
    }
  }
}
