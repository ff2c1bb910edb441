package dev.anabranch.storage.parquet;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.jspecify.annotations.Nullable;

/** Where the data pages of one column chunk lie, and which rows each holds: its offset index. */
public final class PageLocations {
  private final long chunkStart;

  // Both have one more element than there are pages, for the chunk's end.
  private final long[] offsets;
  private final int[] firstRows;

  private PageLocations(long chunkStart, long[] offsets, int[] firstRows) {
    this.chunkStart = chunkStart;
    this.offsets = offsets;
    this.firstRows = firstRows;
  }

  /** Null unless the pages follow each other without a gap, up to the chunk's end. */
  static @Nullable PageLocations of(OffsetIndex index, RowGroup group, int chunk) {
    List<PageLocation> pages = index.getPage_locations();
    if (pages.isEmpty() || pages.get(0).getFirst_row_index() != 0) {
      return null;
    }
    long[] offsets = new long[pages.size() + 1];
    int[] firstRows = new int[pages.size() + 1];
    offsets[pages.size()] = group.start(chunk) + group.size(chunk);
    firstRows[pages.size()] = group.rows();
    for (int page = pages.size() - 1; page >= 0; page--) {
      PageLocation location = pages.get(page);
      if (location.getCompressed_page_size() <= 0
          || location.getOffset() < group.start(chunk)
          || location.getOffset() + location.getCompressed_page_size() != offsets[page + 1]
          || location.getFirst_row_index() < 0
          || location.getFirst_row_index() >= firstRows[page + 1]) {
        return null;
      }
      offsets[page] = location.getOffset();
      firstRows[page] = (int) location.getFirst_row_index();
    }
    return new PageLocations(group.start(chunk), offsets, firstRows);
  }

  public int count() {
    return firstRows.length - 1;
  }

  /** Counts from the start of the row group. That of page {@link #count} is the group's length. */
  public int firstRow(int page) {
    return firstRows[page];
  }

  long offset(int page) {
    return offsets[page];
  }

  /** Where the wanted pages lie, and the dictionary if there is one. */
  public List<ByteRange> ranges(IntPredicate wanted) {
    return IntStream.range(-1, count())
        .filter(page -> page < 0 ? chunkStart < offsets[0] : wanted.test(page))
        .mapToObj(page -> new ByteRange(page < 0 ? chunkStart : offsets[page], offsets[page + 1]))
        .toList();
  }

  public int pageOf(int row) {
    int found = Arrays.binarySearch(firstRows, row);
    return found < 0 ? -found - 2 : found;
  }
}
