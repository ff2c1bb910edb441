package dev.anabranch.database.context;

import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What a statement wants to know of the edits to its table.
 *
 * @param keyColumns the positions of the columns to return as generated keys
 * @param keysRequired whether it is an error if they are too many to return
 * @param partition what new rows must meet, if the statement named a partition
 */
public record RowWatch(
    List<Integer> keyColumns,
    boolean keysRequired,
    @Nullable Replacements replacements,
    @Nullable PartitionBounds partition) {
  public static final RowWatch NONE = new RowWatch(List.of(), false, null, null);

  /** Is told which stored row became which new one. Any thread may call it. */
  public interface Replacements {
    /** Whole new rows, and the places of their old ones. A null file stands for an insert. */
    void written(Batch rows, Vector files, Vector positions);

    /** The places of all the rows that were deleted or replaced. */
    void removed(Map<String, RoaringBitmap> places);
  }
}
