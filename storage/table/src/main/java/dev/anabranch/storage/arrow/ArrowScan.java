package dev.anabranch.storage.arrow;

import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.RecordStream;
import dev.anabranch.storage.arrow.array.RowGroupSharing;
import dev.anabranch.storage.error.Progress;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A scan's rows as record batches, in order. A row group that the cache can hold is handed over
 * whole, and any other rows are copied. Helpers prepare the next morsels, each in a lane that
 * pauses when it holds its share of bytes, so a slow reader keeps no thread.
 */
public final class ArrowScan implements RecordStream {
  private static final long MAX_LANE_BYTES = 32 << 20;

  private final Scan scan;
  private final ScanRequest request;
  private final Executor helpers;
  private final int threads;
  private final long laneBytes;
  private final Progress.Input progress;
  private final Deque<Lane> lanes = new ArrayDeque<>();
  private final Deque<Scan.Reader> spareReaders = new ArrayDeque<>();
  private int nextMorsel;
  private volatile boolean closed;

  public ArrowScan(RowSource source, ScanRequest request, Executor helpers, int threads) {
    this.progress = request.cancellation().progress().expect(source.estimatedRows());
    this.scan = source.scan(request);
    this.request = request;
    this.helpers = helpers;
    this.threads = threads;
    this.laneBytes = Math.min(MAX_LANE_BYTES, request.memory().limit() / 8 / threads);
  }

  @Override
  public @Nullable ArrowRecord next() {
    while (true) {
      request.cancellation().check();
      // One more than there are threads, so that none idles while the first is being read.
      while (nextMorsel < scan.morselCount() && lanes.size() < (threads == 1 ? 1 : threads + 1)) {
        Lane lane =
            new Lane(spareReaders.isEmpty() ? scan.newReader() : spareReaders.pop(), nextMorsel++);
        lanes.add(lane);
        if (lanes.size() > 1) {
          helpers.execute(lane::tryFill);
        }
      }
      Lane first = lanes.peek();
      if (first == null) {
        return null;
      }
      ArrowRecord record = first.next();
      if (record != null) {
        request.cancellation().progress().addRows(record.rows());
        return record;
      }
      spareReaders.push(lanes.remove().reader);
      progress.advance(1.0 / scan.morselCount());
    }
  }

  /** One morsel. Whoever holds its lock may use its reader. */
  private final class Lane {
    final Scan.Reader reader;
    private final int morsel;
    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<ArrowRecord> ready = new ArrayDeque<>();
    private boolean opened;
    private boolean done;
    private @Nullable Throwable failure;

    Lane(Scan.Reader reader, int morsel) {
      this.reader = reader;
      this.morsel = morsel;
    }

    /** Prepares the first rows, unless another thread has begun to. */
    void tryFill() {
      if (lock.tryLock()) {
        try {
          if (!opened) {
            fill(laneBytes);
          }
        } finally {
          lock.unlock();
        }
      }
    }

    /** A failure is reported in its place, after the rows before it. */
    @Nullable ArrowRecord next() {
      if (!lock.tryLock()) {
        // A helper is at work here, so do a later morsel meanwhile.
        for (Lane later : lanes) {
          if (later != this && lock.isLocked()) {
            later.tryFill();
          }
        }
        lock.lock();
      }
      try {
        if (ready.isEmpty()) {
          fill(1);
        }
        if (ready.isEmpty() && failure instanceof Error error) {
          throw error;
        } else if (ready.isEmpty() && failure instanceof RuntimeException exception) {
          throw exception;
        }
        return ready.poll();
      } finally {
        lock.unlock();
      }
    }

    private void fill(long bytes) {
      try {
        for (long held = 0; held < bytes && !done && !closed; ) {
          ArrowRecord record = request.cancellation().<@Nullable ArrowRecord>during(this::read);
          done = record == null;
          if (record != null) {
            ready.add(record);
            held += record.bytes() + 1;
          }
        }
      } catch (RuntimeException | Error e) {
        failure = e;
        done = true;
      }
    }

    private @Nullable ArrowRecord read() {
      request.cancellation().check();
      if (!opened) {
        opened = true;
        reader.open(morsel);
      }
      int rows = reader.advance();
      if (rows == 0) {
        return null;
      }
      ArrowRecord whole = reader instanceof RowGroupSharing sharing ? sharing.takeRowGroup() : null;
      if (whole != null) {
        return whole;
      }
      Vector[] columns = new Vector[request.fields().size()];
      Arrays.setAll(columns, column -> reader.read(column, Vectors.allRows(rows), rows));
      return ArrowRecord.copyOf(new Batch(columns, rows));
    }

    void close() {
      lock.lock();
      try {
        ready.forEach(ArrowRecord::close);
        ready.clear();
        reader.close();
      } finally {
        lock.unlock();
      }
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try (scan) {
        lanes.forEach(Lane::close);
        spareReaders.forEach(Scan.Reader::close);
      }
    }
  }
}
