package dev.anabranch.storage.scan.morsel;

import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.morsel.FileScan.Piece;
import dev.anabranch.storage.scan.prune.ValueRange;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The file that one thread is reading, with the columns and rows that the scan wants of it. */
final class OpenFile implements AutoCloseable {
  private final ScanFile file;
  private final ScanJob job;
  private final @Nullable RoaringBitmap wantedRows;
  private final FileBytes bytes;
  private final @Nullable Projection[] projections;
  private @Nullable ParquetFooter footer;

  OpenFile(ScanFile file, FileBytes bytes, ScanJob job) {
    this.file = file;
    this.job = job;
    this.wantedRows = file.wantedRows();
    this.projections = new Projection[job.columnCount()];
    this.bytes = bytes;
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

  boolean wants(RowGroup group) {
    long first = group.firstRow();
    return (wantedRows == null || wantedRows.intersects(first, first + group.rows()))
        && job.filter()
            .mayMatch(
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
