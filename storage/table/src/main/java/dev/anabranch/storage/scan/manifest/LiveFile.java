package dev.anabranch.storage.scan.manifest;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.roaringbitmap.RoaringBitmap;

/**
 * A data file of a table's state, with its statistics, and what deletes rows from it.
 *
 * @param deletes the delete files that may apply to it
 * @param removed the positions that the table's tail removes, which nobody may change
 */
public record LiveFile(DataFile file, List<DeleteFile> deletes, RoaringBitmap removed) {
  private static final RoaringBitmap NONE = new RoaringBitmap();

  public LiveFile(DataFile file, List<DeleteFile> deletes) {
    this(file, deletes, NONE);
  }

  /** Whether it is known, without reading anything, that none of its rows is deleted. */
  public boolean isWhole() {
    return deletes.isEmpty() && removed.isEmpty();
  }
}
