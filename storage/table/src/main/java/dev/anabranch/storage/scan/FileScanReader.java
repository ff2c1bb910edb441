package dev.anabranch.storage.scan;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.cache.CachingReader;
import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.parquet.ColumnReader;
import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.FileScan.Piece;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanCounters.Unit;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** One thread's way through morsels, their files, their row groups and their batches. */
final class FileScanReader implements Scan.Reader {
  private final List<List<Piece>> morsels;
  private final int columnCount;
  private final RangeFilter filter;
  private final ScanRequest request;
  private final ScanCounters counters;
  private final List<Integer> storedFields;
  private final int[] slots;
  private final CachingReader parquet;
  private final RowCursor cursor;
  private final Vector fileNames = new Vector(DataType.VARCHAR);
  private final Vector positions = new Vector(DataType.BIGINT);
  private Iterator<Piece> pieces = Collections.emptyIterator();
  private Iterator<RowGroup> groups = Collections.emptyIterator();
  private List<ColumnReader> readers = List.of();
  private @Nullable OpenFile current;
  private long groupBytes;
  private long bytesCounted;

  /** A file that this thread is in. It stays open from one of its morsels to the next. */
  private final class OpenFile {
    final ScanFile file;
    final FileBytes bytes;
    final @Nullable RoaringBitmap wantedRows;
    final Vector name;
    private final @Nullable Projection[] projections = new Projection[columnCount];
    private @Nullable ParquetFooter footer;

    OpenFile(ScanFile file) {
      this.file = file;
      this.wantedRows = file.wantedRows();
      this.name = Values.single(DataType.VARCHAR, file.location());
      this.bytes = file.open();
    }

    ParquetFooter footer() {
      if (footer == null) {
        footer = file.footer(bytes);
      }
      return footer;
    }

    Projection projection(int column) {
      Projection projection = projections[column];
      if (projection == null) {
        projection = file.project(footer(), column);
        projections[column] = projection;
      }
      return projection;
    }

    boolean mayMatch(RowGroup group) {
      return filter.mayMatch(
          field ->
              field < columnCount ? ValueRange.of(group, projection(field)) : ValueRange.UNKNOWN);
    }
  }

  FileScanReader(
      List<List<Piece>> morsels,
      List<Field> columns,
      RangeFilter filter,
      ScanRequest request,
      ColumnCache cache) {
    this.morsels = morsels;
    this.columnCount = columns.size();
    this.filter = filter;
    this.request = request;
    this.counters = request.counters();
    this.storedFields = request.fields().stream().filter(field -> field < columns.size()).toList();
    this.slots = request.fields().stream().mapToInt(storedFields::indexOf).toArray();
    this.parquet = new CachingReader(cache, request.memory());
    this.cursor = new RowCursor(request.batchRows());
  }

  @Override
  public void open(int morsel) {
    pieces = morsels.get(morsel).iterator();
    groups = Collections.emptyIterator();
    cursor.close();
  }

  @Override
  public int advance() {
    int rows = cursor.advance();
    while (rows == 0) {
      countBytes();
      request.cancellation().check();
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

  private void openPiece(Piece piece) {
    if (current == null || current.file != piece.file()) {
      closeFile();
      current = new OpenFile(piece.file());
    }
    if (storedFields.isEmpty()) {
      // Counts and positions follow from the manifest, so the file stays shut.
      long first = share(piece.file().rows(), piece.index(), piece);
      long end = share(piece.file().rows(), piece.index() + 1, piece);
      cursor.open(first, end - first, current.wantedRows);
    } else {
      List<RowGroup> all = current.footer().rowGroups();
      int first = (int) share(all.size(), piece.index(), piece);
      groups = all.subList(first, (int) share(all.size(), piece.index() + 1, piece)).iterator();
    }
  }

  private static long share(long total, int index, Piece piece) {
    return total * index / piece.count();
  }

  private void openRowGroup(OpenFile file, RowGroup group) {
    groupBytes = group.size();
    if (file.mayMatch(group) && cursor.open(group.firstRow(), group.rows(), file.wantedRows)) {
      counters.addRead(Unit.ROW_GROUPS, 1);
      readers =
          parquet.open(file.bytes, group, storedFields.stream().map(file::projection).toList());
    } else {
      counters.addSkipped(Unit.ROW_GROUPS, 1);
      cursor.close();
    }
  }

  @Override
  public Vector read(int column, int[] rows, int count) {
    int field = request.fields().get(column);
    if (field == columnCount) {
      fileNames.setConstant(requireNonNull(current).name, count);
      return fileNames;
    }
    int[] offsets = cursor.offsetsOf(rows, count);
    if (field > columnCount) {
      positions.reset(count);
      long[] values = positions.longs();
      long base = cursor.basePosition();
      for (int i = 0; i < count; i++) {
        values[i] = base + offsets[i];
      }
      return positions;
    }
    return count == 0
        ? new Vector(requireNonNull(current).projection(field).type())
        : readers.get(slots[column]).read(cursor.base(), offsets, count);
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
    if (file != null) {
      file.bytes.close();
    }
  }

  @Override
  public void close() {
    countBytes();
    parquet.close();
    closeFile();
  }
}
