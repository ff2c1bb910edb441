package dev.anabranch.storage.sandbox;

import dev.anabranch.storage.object.StoreErrors;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Keeps runs of bytes until it is closed: the first on the heap, the rest in a temporary file. */
final class Chunks implements AutoCloseable {
  /** A run of bytes that never changes. */
  interface Chunk {
    void read(int from, byte[] target, int offset, int length);
  }

  private final Path directory;
  private long heapLeft;

  /** Not a channel, which one interrupted reader would close for all. */
  private @Nullable RandomAccessFile file;

  Chunks(Path directory, long heapBytes) {
    this.directory = directory;
    this.heapLeft = heapBytes;
  }

  /** Takes over the array. */
  synchronized Chunk keep(byte[] bytes) {
    if (bytes.length <= heapLeft) {
      heapLeft -= bytes.length;
      return (from, target, offset, length) ->
          System.arraycopy(bytes, from, target, offset, length);
    }
    try {
      RandomAccessFile spill = file == null ? createFile() : file;
      file = spill;
      long start = spill.length();
      spill.seek(start);
      spill.write(bytes);
      return (from, target, offset, length) -> read(spill, start + from, target, offset, length);
    } catch (IOException e) {
      throw failure("write", e);
    }
  }

  private RandomAccessFile createFile() throws IOException {
    Files.createDirectories(directory);
    File name = Files.createTempFile(directory, "anabranch-sandbox-", ".tmp").toFile();
    RandomAccessFile opened = new RandomAccessFile(name, "rw");
    // A file without a name goes with the process, however that ends. Windows keeps the name.
    if (!name.delete()) {
      name.deleteOnExit();
    }
    return opened;
  }

  private synchronized void read(
      RandomAccessFile spill, long position, byte[] target, int offset, int length) {
    try {
      spill.seek(position);
      spill.readFully(target, offset, length);
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failure("close", e);
    }
  }

  private RuntimeException failure(String verb, IOException cause) {
    return StoreErrors.of(verb, "the sandbox's temporary file in " + directory, cause);
  }
}
