package dev.anabranch.storage.scan.morsel;

import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.PageIndexes;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.morsel.FileScan.Piece;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The file that one thread is reading, with the columns and rows that the scan wants of it. */
final class OpenFile implements AutoCloseable {
  /** A row group of up to this many rows is about one page long, and has nothing to skip. */
  private static final int USUAL_PAGE_ROWS = 1 << 14;

  /** Threads that write sorted rows at once give this many row groups about the same bounds. */
  private static final int MAX_INTERLEAVED_GROUPS = 4;

  /**
   * The rows to read of one row group.
   *
   * @param rows positions in the file, which nobody may change; null for all
   * @param jumps {@link PageIndexes#NONE}, unless the rows lie in so few pages that each is best
   *     fetched by itself
   */
  record Wanted(@Nullable RoaringBitmap rows, PageIndexes jumps) {}

  private final ScanFile file;
  private final ScanJob job;
  private final @Nullable RoaringBitmap wantedRows;
  private final FileBytes bytes;
  private final @Nullable Projection[] projections;
  private @Nullable List<Integer> testedFields;
  private @Nullable ParquetFooter footer;
  private @Nullable PageIndexes pageIndexes;

  OpenFile(ScanFile file, FileBytes bytes, ScanJob job) {
    this.file = file;
    this.job = job;
    this.wantedRows = listed(file.wantedRows(), job.filter().listOf(job.columnCount() + 1));
    this.projections = new Projection[job.columnCount()];

    this.bytes = bytes;
  }

  /** The wanted rows, among the positions that the filter lists, if it does. */
  private static @Nullable RoaringBitmap listed(
      @Nullable RoaringBitmap wanted, @Nullable List<Object> positions) {
    if (positions == null
        || positions.stream()
            .anyMatch(position -> !(position instanceof Long row) || row > Integer.MAX_VALUE)) {
      return wanted;
    }
    RoaringBitmap rows = new RoaringBitmap();
    positions.stream()
        .mapToLong(Long.class::cast)
        .filter(row -> row >= 0)
        .forEach(row -> rows.add((int) row));
    return wanted == null ? rows : RoaringBitmap.and(rows, wanted);
  }

  ScanFile file() {
    return file;
  }

  FileBytes bytes() {
    return bytes;
  }

  @Nullable RoaringBitmap wantedRows() {
    return wantedRows;
  }

  List<RowGroup> rowGroups(Piece piece) {
    List<RowGroup> all = footer().rowGroups();
    return all.subList((int) piece.start(all.size()), (int) piece.end(all.size()));
  }

  /** Null if no row of the group can match. */
  @Nullable Wanted wanted(RowGroup group) {
    if (!mayMatch(group)) {
      return null;
    }
    if (group.rows() <= USUAL_PAGE_ROWS || group.firstRow() + group.rows() > Integer.MAX_VALUE) {
      return new Wanted(wantedRows, PageIndexes.NONE);
    }
    RoaringBitmap rows = matchingPages(group);
    if (rows == null) {
      rows = wantedRows;
    } else if (wantedRows != null) {
      rows.and(wantedRows);
    }
    if (rows != null && rows.isEmpty()) {
      return null;
    }
    return new Wanted(
        rows, rows != null && isSparse(rows, group) ? pageIndexes() : PageIndexes.NONE);
  }

  private @Nullable RoaringBitmap matchingPages(RowGroup group) {
    if (testedFields == null) {
      testedFields =
          maySkipPages()
              ? job.filter().fields().stream().filter(field -> field < job.columnCount()).toList()
              : List.of();
    }
    Map<Integer, Projection> tested = new HashMap<>();
    for (int field : testedFields) {
      tested.put(field, projection(field));
    }
    return tested.isEmpty()
        ? null
        : PageFilter.matching(job.filter(), group, tested, pageIndexes());
  }

  /** A range that both ends of a long file may match is wide, or its column is in no order. */
  private boolean maySkipPages() {
    List<RowGroup> all = footer().rowGroups();
    return all.size() <= MAX_INTERLEAVED_GROUPS
        || job.filter().hasList()
        || !withinBounds(all.get(0))
        || !withinBounds(all.get(all.size() - 1));
  }

  /** Whether the rows leave at least half of the group's pages untouched, roughly. */
  private static boolean isSparse(RoaringBitmap rows, RowGroup group) {
    long end = group.firstRow() + group.rows();
    long touched = 0;
    for (long from = group.firstRow(); from < end; from += USUAL_PAGE_ROWS) {
      long to = Math.min(end, from + USUAL_PAGE_ROWS);
      touched += rows.intersects(from, to) ? to - from : 0;
    }
    return touched <= group.rows() / 2;
  }

  private PageIndexes pageIndexes() {
    if (pageIndexes == null) {
      pageIndexes = file.pageIndexes(bytes, footer());
    }
    return pageIndexes;
  }

  private boolean mayMatch(RowGroup group) {
    long first = group.firstRow();
    return (wantedRows == null || wantedRows.intersects(first, first + group.rows()))
        && withinBounds(group);
  }

  /** Whether the group may have rows that meet a further condition. */
  boolean mayMatch(RowGroup group, Pruning more) {
    return more == Pruning.KEEP_ALL
        || withinBounds(
            group,
            RangeFilter.of(
                more,
                field ->
                    field < projections.length
                        ? projection(field).type()
                        : field == projections.length ? DataType.VARCHAR : DataType.BIGINT));
  }

  private boolean withinBounds(RowGroup group) {
    return withinBounds(group, job.filter());
  }

  private boolean withinBounds(RowGroup group, RangeFilter filter) {
    return filter.mayMatch(
        field ->
            field < projections.length
                ? ValueRange.of(group, projection(field))
                : ValueRange.UNKNOWN);
  }

  /** One for each of the job's stored fields. */
  List<Projection> projections() {
    return job.storedFields().stream().map(this::projection).toList();
  }

  Projection projection(int column) {
    Projection projection = projections[column];
    if (projection == null) {
      projection = file.project(footer(), column);
      projections[column] = projection;
    }
    return projection;
  }

  private ParquetFooter footer() {
    if (footer == null) {
      footer = file.footer(bytes);
    }
    return footer;
  }

  @Override
  public void close() {
    bytes.close();
  }
}
