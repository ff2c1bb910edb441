package dev.anabranch.storage.scan.morsel;

import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.IoQueue;
import dev.anabranch.storage.object.IoRequest;
import dev.anabranch.storage.parquet.ByteRange;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.PageLocations;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.morsel.FileScan.Piece;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Hides a remote store's latency: fetches the footers, deletes and chunks of the next morsels, all
 * at once, on the I/O pool. It only ever saves time. What it has no memory for, or fails to fetch,
 * a reader fetches itself, and that is where errors surface.
 */
final class ReadAhead implements AutoCloseable {
  private static final int MORSELS_AHEAD = 8;

  private static final long MAX_BYTES = 128 << 20;

  /** About what could be transferred in the time that another request takes to start. */
  private static final int MAX_GAP = 512 << 10;

  private record Fetch(ByteRange range, IoRequest<byte[]> bytes) {}

  /** Guarded by the read-ahead. */
  private static final class Work {
    final List<Fetch> fetches = new ArrayList<>();
    @Nullable IoRequest<Piece> planned;
  }

  private abstract static class Forwarding implements FileBytes {
    private final FileBytes target;

    Forwarding(FileBytes target) {
      this.target = target;
    }

    @Override
    public String name() {
      return target.name();
    }

    @Override
    public String identity() {
      return target.identity();
    }

    @Override
    public long length() {
      return target.length();
    }

    @Override
    public void close() {
      target.close();
    }
  }

  private final List<List<Piece>> morsels;
  private final ScanJob job;
  private final MemoryBudget.Reservation reservation;
  private final Map<Piece, Work> started = new HashMap<>();
  private final IoPool pool = IoPool.open();
  private final IoQueue requests = pool.newQueue();
  private boolean closed;
  private int nextMorsel;

  ReadAhead(List<List<Piece>> morsels, ScanJob job) {
    this.morsels = morsels;
    this.job = job;
    this.reservation = job.request().memory().reservation("reading ahead");
  }

  /** A reader has come to this morsel. */
  synchronized void reach(int morsel) {
    int end = Math.min(morsels.size(), morsel + 1 + MORSELS_AHEAD);
    for (; nextMorsel < end && !closed; nextMorsel++) {
      for (Piece piece : morsels.get(nextMorsel)) {
        Work work = new Work();
        started.put(piece, work);
        work.planned = requests.submit(Executors.callable(() -> plan(piece), piece));
      }
    }
  }

  private void plan(Piece piece) {
    try (OpenFile file = new OpenFile(piece.file(), keepingWhole(piece), job)) {
      for (RowGroup group : file.rowGroups(piece)) {
        OpenFile.Wanted wanted = file.wanted(group);
        if (wanted != null) {
          List<Projection> uncached =
              file.projections().stream()
                  .filter(column -> !job.cache().contains(file.bytes().identity(), group, column))
                  .toList();
          group
              .ranges(uncached, column -> pagesOf(group, column, wanted), MAX_GAP)
              .forEach(
                  range ->
                      start(piece, range, () -> requests.submit(() -> fetch(piece.file(), range))));
        }
      }
    }
  }

  /** Where the column's wanted pages lie; null for its whole chunk. */
  private static @Nullable List<ByteRange> pagesOf(
      RowGroup group, Projection column, OpenFile.Wanted wanted) {
    PageLocations pages = wanted.jumps().locations(group, column);
    RoaringBitmap rows = wanted.rows();
    return pages == null || rows == null
        ? null
        : pages.ranges(
            page ->
                rows.intersects(
                    group.firstRow() + pages.firstRow(page),
                    group.firstRow() + pages.firstRow(page + 1)));
  }

  /** The request for a small file's footer brings all of the file, which saves another. */
  private FileBytes keepingWhole(Piece piece) {
    FileBytes file = piece.file().open();
    return new Forwarding(file) {
      @Override
      public void read(long position, byte[] buffer, int offset, int length) {
        file.read(position, buffer, offset, length);
        if (length == file.length()) {
          byte[] whole = Arrays.copyOfRange(buffer, offset, offset + length);
          start(piece, new ByteRange(0, length), () -> IoRequest.answered(whole));
        }
      }
    };
  }

  private synchronized void start(Piece piece, ByteRange range, Supplier<IoRequest<byte[]>> bytes) {
    Work work = started.get(piece);
    long total = reservation.bytes() + range.length();
    if (work != null
        && covering(piece, range) == null
        && total <= Math.min(MAX_BYTES, job.request().memory().limit() / 8)
        && reservation.tryResize(total)) {
      work.fetches.add(new Fetch(range, bytes.get()));
    }
  }

  private static byte[] fetch(ScanFile file, ByteRange range) {
    try (FileBytes source = file.open()) {
      byte[] bytes = new byte[(int) range.length()];
      source.read(range.start(), bytes, 0, bytes.length);
      return bytes;
    }
  }

  /** Returns once the piece's footer and deletes are cached, and its chunks are on their way. */
  void awaitPlan(Piece piece) {
    IoRequest<Piece> planned;
    synchronized (this) {
      Work work = started.get(piece);
      planned = work == null ? null : work.planned;
    }
    if (planned != null) {
      await(planned);
    }
  }

  /** The file, with reads served from what was fetched for this piece wherever that has them. */
  FileBytes serve(Piece piece, FileBytes file) {
    return new Forwarding(file) {
      @Override
      public void read(long position, byte[] buffer, int offset, int length) {
        Fetch fetch = covering(piece, new ByteRange(position, position + length));
        byte[] bytes = fetch == null ? null : await(fetch.bytes());
        if (fetch == null || bytes == null) {
          file.read(position, buffer, offset, length);
        } else {
          System.arraycopy(bytes, (int) (position - fetch.range().start()), buffer, offset, length);
        }
      }
    };
  }

  private synchronized @Nullable Fetch covering(Piece piece, ByteRange range) {
    Work work = started.get(piece);
    return work == null
        ? null
        : work.fetches.stream()
            .filter(fetch -> fetch.range().contains(range))
            .findAny()
            .orElse(null);
  }

  /** Null if the work failed or was dropped. */
  private <T> @Nullable T await(IoRequest<T> request) {
    return requests.await(request, job.request().cancellation()).orElse(null);
  }

  /** The reader is done with the piece. */
  synchronized void release(Piece piece) {
    Work work = started.remove(piece);
    for (Fetch fetch : work == null ? List.<Fetch>of() : work.fetches) {
      fetch.bytes().cancel(false);
      reservation.resize(reservation.bytes() - fetch.range().length());
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      requests.close();
      started.clear();
      reservation.close();
    }
    pool.close();
  }
}
