package dev.anabranch.storage.remote;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.Progress;
import dev.anabranch.storage.fileio.HashedFile;
import dev.anabranch.storage.maintenance.ParallelSteps;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.ParquetCopy;
import java.io.IOException;
import java.util.Collection;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleConsumer;

/**
 * Copies the files that the target lacks, in parallel. Each is verified before it gets its name.
 */
final class FileCopier {
  /** Each block of a remote file is a request. */
  private static final int REMOTE_BLOCK_BYTES = 4 << 20;

  /** One of a disk stays in the processor's cache while it is checked and written. */
  private static final int LOCAL_BLOCK_BYTES = 128 << 10;

  /** Stands for a file whose size is not known, in the progress. */
  private static final long USUAL_BYTES = 8 << 10;

  /** Each large file on its way holds buffers of several megabytes. */
  private static final int LARGE_AT_ONCE = 8;

  private final TransferContext context;
  private final ObjectStore target;
  private final Semaphore large = new Semaphore(LARGE_AT_ONCE);
  private final LongAdder files = new LongAdder();
  private final LongAdder bytes = new LongAdder();

  FileCopier(TransferContext context) {
    this.context = context;
    this.target = context.target().store();
  }

  long files() {
    return files.sum();
  }

  long bytes() {
    return bytes.sum();
  }

  void copy(Collection<Cargo.Stored> all) {
    double total = all.stream().mapToLong(FileCopier::weightOf).sum();
    Progress.Input progress = context.cancellation().progress().expect(total);
    IoPool pool =
        context.target().isInMemory() ? context.source().ioPool() : context.target().ioPool();
    new ParallelSteps(pool, context.cancellation())
        .forEach(
            all,
            file -> {
              OptionalLong present = target.size(file.key());
              if (present.isEmpty()) {
                copy(file, share -> progress.advance(share * weightOf(file) / total));
              } else if (file.size() < 0 || file.size() == present.getAsLong()) {
                progress.advance(weightOf(file) / total);
              } else {
                // No file is ever replaced: commits here may use it.
                throw StoreErrors.damaged(
                    target.locationOf(file.key()),
                    "it has %d bytes, and a manifest in %s says %d"
                        .formatted(present.getAsLong(), context.source().location(), file.size()));
              }
            });
  }

  private static long weightOf(Cargo.Stored file) {
    return file.size() > 0 ? file.size() : USUAL_BYTES;
  }

  private void copy(Cargo.Stored file, DoubleConsumer progress) {
    ObjectStore source = file.holder().store();
    String key = file.key();
    if (HashedFile.isHashed(key)) {
      byte[] content = HashedFile.read(source, key);
      target.put(key, content);
      bytes.add(content.length);
      progress.accept(1);
    } else {
      long size = source.size(key).orElseThrow(() -> StoreErrors.missing(source.locationOf(key)));
      if (file.size() >= 0 && size != file.size()) {
        throw StoreErrors.damaged(
            source.locationOf(key),
            "it has " + size + " bytes, and its manifest says " + file.size());
      }
      int permits = size > LOCAL_BLOCK_BYTES ? 1 : 0;
      large.acquireUninterruptibly(permits);
      try {
        stream(file, size, progress);
      } finally {
        large.release(permits);
      }
      bytes.add(size);
    }
    files.increment();
  }

  private void stream(Cargo.Stored file, long size, DoubleConsumer progress) {
    ObjectStore source = file.holder().store();
    try (ObjectStore.Reader reader = source.open(file.key());
        StagedObject copy = target.stage(file.key())) {
      FileBytes content =
          new Reading(
              source.locationOf(file.key()), size, reader, context.cancellation(), progress);
      int blockBytes = source.isRemote() ? REMOTE_BLOCK_BYTES : LOCAL_BLOCK_BYTES;
      if (file.isParquet()) {
        ParquetCopy.copy(content, copy.content(), blockBytes);
      } else {
        byte[] block = new byte[(int) Math.min(blockBytes, size)];
        for (long at = 0; at < size; at += block.length) {
          int length = (int) Math.min(block.length, size - at);
          content.read(at, block, 0, length);
          copy.content().write(block, 0, length);
        }
      }
      copy.publish();
    } catch (IOException e) {
      throw StoreErrors.of("write", target.locationOf(file.key()), e);
    }
  }

  /** A file of the source. Reading it reports progress, and can be stopped. */
  private static final class Reading implements FileBytes {
    private final String name;
    private final long length;
    private final ObjectStore.Reader reader;
    private final Cancellation cancellation;
    private final DoubleConsumer progress;
    private long done;

    Reading(
        String name,
        long length,
        ObjectStore.Reader reader,
        Cancellation cancellation,
        DoubleConsumer progress) {
      this.name = name;
      this.length = length;
      this.reader = reader;
      this.cancellation = cancellation;
      this.progress = progress;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public long length() {
      return length;
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int count) {
      cancellation.check();
      reader.readFully(position, buffer, offset, count);
      // The footer is read twice.
      if (position == done) {
        done += count;
        progress.accept((double) count / length);
      }
    }
  }
}
