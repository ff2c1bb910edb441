package dev.anabranch.storage.scan.morsel;

import dev.anabranch.storage.parquet.FileBytes;
import dev.anabranch.storage.parquet.PageIndexes;
import dev.anabranch.storage.parquet.ParquetFooter;
import dev.anabranch.storage.parquet.Projection;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A file that a scan reads. Threads share it. */
public interface ScanFile {
  String location();

  long rows();

  /** Known without opening the file, so perhaps only a guess. */
  int rowGroups();

  /** Touches the store only at the first read. */
  FileBytes open();

  ParquetFooter footer(FileBytes bytes);

  default PageIndexes pageIndexes(FileBytes bytes, ParquetFooter footer) {
    return PageIndexes.read(bytes, footer);
  }

  /** Where a column of the source lies in this file. */
  Projection project(ParquetFooter footer, int column);

  /** The positions to read, which nobody may change; null for all. */
  default @Nullable RoaringBitmap wantedRows() {
    return null;
  }
}
