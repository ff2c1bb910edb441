package dev.anabranch.storage.scan.morsel;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts files into morsels of about a row group. Small files that follow each other share one. */
public final class FileScan implements Scan {
  private static final long SMALL_MORSEL_ROWS = 1 << 16;
  private static final int MAX_MORSEL_FILES = 16;

  private static final int FEWEST_SPLIT_ROWS = 1 << 15;

  /**
   * Share {@code index} of {@code count} equal shares of a file's row groups, and of those groups'
   * rows the share {@code part} of {@code parts}.
   */
  record Piece(ScanFile file, int index, int count, int part, int parts) {
    Piece(ScanFile file, int index, int count) {
      this(file, index, count, 0, 1);
    }

    long start(long total) {
      return total * index / count;
    }

    long end(long total) {
      return total * (index + 1) / count;
    }
  }

  private final List<List<Piece>> morsels = new ArrayList<>();
  private final ScanJob job;
  private final @Nullable ReadAhead readAhead;
  private final Runnable onClose;

  /** {@code remote} tells whether any of the files is in a remote store. */
  public FileScan(List<ScanFile> files, ScanJob job, boolean remote, Runnable onClose) {
    this.job = job;
    this.onClose = onClose;
    cut(files);
    boolean ahead = remote && !job.storedFields().isEmpty();
    this.readAhead = ahead ? new ReadAhead(morsels, job) : null;
  }

  private void cut(List<ScanFile> files) {
    long rows = SMALL_MORSEL_ROWS;
    for (ScanFile file : files) {
      int count = Math.max(1, file.rowGroups());
      for (int index = 0; index < count; index++) {
        rows += file.rows();
        if (count > 1
            || rows > SMALL_MORSEL_ROWS
            || morsels.isEmpty()
            || morsels.get(morsels.size() - 1).size() == MAX_MORSEL_FILES) {
          morsels.add(new ArrayList<>());
          rows = file.rows();
        }
        morsels.get(morsels.size() - 1).add(new Piece(file, index, count));
      }
    }
  }

  /** Hands all columns of one file to {@code more}, on this thread, until it answers false. */
  public static void readAll(
      ScanFile file,
      List<Field> columns,
      MemoryBudget memory,
      Cancellation cancellation,
      Predicate<Batch> more) {
    ScanRequest request =
        new ScanRequest(
            IntStream.range(0, columns.size()).boxed().toList(),
            Pruning.KEEP_ALL,
            Batch.MAX_ROWS,
            memory,
            cancellation,
            new ScanCounters());
    List<List<Piece>> whole = List.of(List.of(new Piece(file, 0, 1)));
    ScanJob job = new ScanJob(request, columns.size(), RangeFilter.KEEP_ALL, new ColumnCache(0));
    try (Scan.Reader reader = new FileScanReader(whole, job, null)) {
      reader.open(0);
      for (int rows = reader.advance(); rows > 0; rows = reader.advance()) {
        cancellation.check();
        Vector[] vectors = new Vector[columns.size()];
        for (int column = 0; column < vectors.length; column++) {
          vectors[column] = reader.read(column, Vectors.allRows(rows), rows);
        }
        if (!more.test(new Batch(vectors, rows))) {
          return;
        }
      }
    }
  }

  @Override
  public void splitFor(int threads) {
    if (readAhead != null
        || morsels.isEmpty()
        || morsels.size() >= threads
        || job.storedFields().isEmpty()) {
      return;
    }
    int wanted = (threads + morsels.size() - 1) / morsels.size();
    List<List<Piece>> whole = List.copyOf(morsels);
    morsels.clear();
    for (List<Piece> morsel : whole) {
      Piece first = morsel.get(0);
      int parts =
          morsel.size() > 1 || job.filter().hasList()
              ? 1
              : (int) Math.min(wanted, first.file().rows() / first.count() / FEWEST_SPLIT_ROWS);
      for (int part = 0; part < Math.max(1, parts); part++) {
        morsels.add(
            parts <= 1
                ? morsel
                : List.of(new Piece(first.file(), first.index(), first.count(), part, parts)));
      }
    }
  }

  @Override
  public boolean readsInAnyOrder() {
    return readAhead == null;
  }

  @Override
  public int morselCount() {
    return morsels.size();
  }

  @Override
  public Scan.Reader newReader() {
    return new FileScanReader(morsels, job, readAhead);
  }

  @Override
  public void close() {
    if (readAhead != null) {
      readAhead.close();
    }
    onClose.run();
  }
}
