package dev.anabranch.storage.scan.morsel;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.arrow.array.ArrowRecord;
import dev.anabranch.storage.arrow.array.RowGroupSharing;
import dev.anabranch.storage.cache.CachingReader;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.morsel.FileScan.Piece;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's reader, which steps through morsels, files, row groups and batches. */
final class FileScanReader implements Scan.Reader, RowGroupSharing {
  private final List<List<Piece>> morsels;
  private final ScanJob job;
  private final @Nullable ReadAhead readAhead;
  private final ScanCounters counters;
  private final int[] slots;
  private final boolean readsFiles;
  private final CachingReader parquet;
  private final RowCursor cursor;
  private final Vector fileNames = new Vector(DataType.VARCHAR);
  private final Vector positions = new Vector(DataType.BIGINT);
  private Iterator<Piece> pieces = Collections.emptyIterator();
  private Iterator<RowGroup> groups = Collections.emptyIterator();
  private List<ColumnReader> readers = List.of();
  private @Nullable Piece piece;
  private @Nullable OpenFile current;
  private @Nullable Vector fileName;
  private Pruning narrowed = Pruning.KEEP_ALL;

  /** The positions in the file that the piece covers. */
  private long partStart;

  private long partEnd;
  private long groupBytes;
  private long bytesCounted;

  FileScanReader(List<List<Piece>> morsels, ScanJob job, @Nullable ReadAhead readAhead) {
    List<Integer> stored = job.storedFields();
    this.morsels = morsels;
    this.job = job;
    this.readAhead = readAhead;
    this.counters = job.request().counters();
    this.slots = job.request().fields().stream().mapToInt(stored::indexOf).toArray();
    this.readsFiles = !stored.isEmpty();
    this.parquet = new CachingReader(job.cache(), job.request().memory());
    this.cursor = new RowCursor(job.request().batchRows());
  }

  @Override
  public void open(int morsel) {
    pieces = morsels.get(morsel).iterator();
    groups = Collections.emptyIterator();
    cursor.close();
    leavePiece();
    if (readAhead != null) {
      readAhead.reach(morsel);
    }
  }

  @Override
  public void narrow(Pruning pruning) {
    narrowed = pruning;
  }

  @Override
  public int advance() {
    int rows = cursor.advance();
    while (rows == 0) {
      countBytes();
      job.request().cancellation().check();
      if (groups.hasNext()) {
        openRowGroup(requireNonNull(current), groups.next());
      } else if (pieces.hasNext()) {
        openPiece(pieces.next());
      } else {
        return 0;
      }
      rows = cursor.advance();
    }
    return rows;
  }

  /** A file stays open from one of its pieces to the next. */
  private void openPiece(Piece next) {
    leavePiece();
    piece = next;
    if (readAhead != null) {
      readAhead.awaitPlan(next);
    }
    if (current == null || current.file() != next.file()) {
      closeFile();
      current = new OpenFile(next.file(), next.file().open(), job);
    }
    if (readsFiles) {
      List<RowGroup> all = current.rowGroups(next);
      groups = all.iterator();
      long rows = all.stream().mapToLong(RowGroup::rows).sum();
      long first = all.isEmpty() ? 0 : all.get(0).firstRow();
      partStart = first + rows * next.part() / next.parts();
      partEnd = first + rows * (next.part() + 1) / next.parts();
    } else {
      // No stored column is wanted, and the manifest has the row count, so the file is not opened.
      long rows = next.file().rows();
      cursor.open(next.start(rows), next.end(rows) - next.start(rows), current.wantedRows());
    }
  }

  private void leavePiece() {
    if (readAhead != null && piece != null) {
      readAhead.release(piece);
    }
    piece = null;
  }

  private void openRowGroup(OpenFile file, RowGroup group) {
    long start = Math.max(partStart, group.firstRow());
    long end = Math.min(partEnd, group.firstRow() + group.rows());
    if (start >= end && group.rows() > 0) {
      return;
    }
    int counted = start == group.firstRow() ? 1 : 0;
    groupBytes = counted * group.size();
    OpenFile.Wanted wanted = file.mayMatch(group, narrowed) ? file.wanted(group) : null;
    if (wanted != null) {
      counters.addRead(Unit.ROW_GROUPS, counted);
      FileBytes bytes =
          readAhead == null ? file.bytes() : readAhead.serve(requireNonNull(piece), file.bytes());
      readers = parquet.open(bytes, group, file.projections(), wanted.jumps());
      cursor.open(group.firstRow(), end - group.firstRow(), wanted.rows());
      cursor.skipTo(start);
    } else {
      counters.addSkipped(Unit.ROW_GROUPS, counted);
    }
  }

  @Override
  public Vector read(int column, int[] rows, int count) {
    int field = job.request().fields().get(column);
    if (field == job.columnCount()) {
      return fileNames(count);
    }
    int[] offsets = cursor.offsetsOf(rows, count);
    if (field > job.columnCount()) {
      return positions(offsets, count);
    }
    return count == 0
        ? new Vector(requireNonNull(current).projection(field).type())
        : readers.get(slots[column]).read(cursor.base(), offsets, count);
  }

  @Override
  public @Nullable ArrowRecord takeRowGroup() {
    if (!readsFiles
        || !cursor.beginsWholeGroup()
        || Arrays.stream(slots).anyMatch(slot -> slot < 0)) {
      return null;
    }
    ArrowRecord record =
        parquet.share(Arrays.stream(slots).mapToObj(readers::get).toList(), cursor.rows());
    if (record != null) {
      cursor.close();
    }
    return record;
  }

  private Vector fileNames(int count) {
    if (fileName == null) {
      fileName = Values.single(DataType.VARCHAR, requireNonNull(current).file().location());
    }
    fileNames.setConstant(fileName, count);
    return fileNames;
  }

  private Vector positions(int[] offsets, int count) {
    positions.reset(count);
    long[] values = positions.longs();
    long base = cursor.basePosition();
    for (int i = 0; i < count; i++) {
      values[i] = base + offsets[i];
    }
    return positions;
  }

  private void countBytes() {
    long fetched = parquet.fetchedBytes() - bytesCounted;
    counters.addRead(Unit.BYTES, fetched);
    counters.addSkipped(Unit.BYTES, Math.max(0, groupBytes - fetched));
    bytesCounted += fetched;
    groupBytes = 0;
  }

  private void closeFile() {
    OpenFile file = current;
    current = null;
    fileName = null;
    if (file != null) {
      file.close();
    }
  }

  @Override
  public void close() {
    countBytes();
    leavePiece();
    parquet.close();
    closeFile();
  }
}
