package dev.anabranch.storage.parquet;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.type.DataType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * A file's column indexes and offset indexes, read in one piece and parsed as they are needed. They
 * only ever save work, so one that is missing or damaged counts as absent. Threads share it.
 */
public final class PageIndexes {
  public static final PageIndexes NONE = new PageIndexes(0, new byte[0], false);

  /** The key in the footer's metadata under which we keep their CRC-32, which Parquet lacks. */
  public static final String CHECKSUM_KEY = "anabranch.page-indexes.crc32";

  private static final int MAX_SIZE = 16 << 20;

  private record TypedChunk(long offset, DataType type) {}

  private final long start;
  private final byte[] bytes;
  private final boolean trustsBounds;
  private final Map<Long, Optional<PageLocations>> locations = new ConcurrentHashMap<>();
  private final Map<TypedChunk, List<RowGroup.Summary>> summaries = new ConcurrentHashMap<>();

  private PageIndexes(long start, byte[] bytes, boolean trustsBounds) {
    this.start = start;
    this.bytes = bytes;
    this.trustsBounds = trustsBounds;
  }

  public static PageIndexes read(FileBytes file, ParquetFooter footer) {
    long start = Long.MAX_VALUE;
    long end = 0;
    for (RowGroup group : footer.rowGroups()) {
      for (ColumnChunk chunk : group.columns()) {
        if (chunk.isSetOffset_index_offset()) {
          start = Math.min(start, chunk.getOffset_index_offset());
          end = Math.max(end, chunk.getOffset_index_offset() + chunk.getOffset_index_length());
        }
        if (chunk.isSetColumn_index_offset()) {
          start = Math.min(start, chunk.getColumn_index_offset());
        }
      }
    }
    if (start <= 0 || start >= end || end > file.length() || end - start > MAX_SIZE) {
      return NONE;
    }
    byte[] bytes = new byte[(int) (end - start)];
    file.read(start, bytes, 0, bytes.length);
    RowGroup first = footer.rowGroups().get(0);
    String expected = first.fileProperty(CHECKSUM_KEY);
    if (expected != null && !expected.equals(checksum(bytes, bytes.length))) {
      return NONE;
    }
    // A wrong bound hides rows silently, so a file that promises to detect damage must cover them.
    return new PageIndexes(start, bytes, expected != null || !first.isSealed());
  }

  public static String checksum(byte[] bytes, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, length);
    return Long.toHexString(checksum.getValue());
  }

  /** The bytes that they take in the file. */
  public int size() {
    return bytes.length;
  }

  /** Null for a nested column, and for one that the file lacks. */
  public @Nullable PageLocations locations(RowGroup group, Projection column) {
    ParquetField.Leaf leaf = column.source() == null ? null : column.source().leaf();
    return leaf == null ? null : locations(group, leaf.chunk());
  }

  @Nullable PageLocations locations(RowGroup group, int chunk) {
    if (this == NONE) {
      return null;
    }
    return locations
        .computeIfAbsent(group.start(chunk), unused -> parseLocations(group, chunk))
        .orElse(null);
  }

  private Optional<PageLocations> parseLocations(RowGroup group, int chunk) {
    ColumnChunk column = group.columns().get(chunk);
    try {
      InputStream input = at(column.getOffset_index_offset(), column.getOffset_index_length());
      return Optional.ofNullable(PageLocations.of(Util.readOffsetIndex(input), group, chunk));
    } catch (IOException | RuntimeException | StackOverflowError unusable) {
      return Optional.empty();
    }
  }

  /** The statistics of each of the column's {@link #locations}; none if they are unknown. */
  public List<RowGroup.Summary> summaries(RowGroup group, Projection column) {
    PageLocations pages = trustsBounds ? locations(group, column) : null;
    return pages == null
        ? List.of()
        : summaries.computeIfAbsent(
            new TypedChunk(pages.offset(0), column.type()),
            unused -> parseSummaries(group, column, pages));
  }

  private List<RowGroup.Summary> parseSummaries(
      RowGroup group, Projection column, PageLocations pages) {
    int chunk = requireNonNull(requireNonNull(column.source()).leaf()).chunk();
    if (!group.hasTypeOrder(chunk, column.stored())) {
      return List.of();
    }
    ColumnChunk stored = group.columns().get(chunk);
    try {
      ColumnIndex index =
          Util.readColumnIndex(
              at(stored.getColumn_index_offset(), stored.getColumn_index_length()));
      return index.getNull_pagesSize() == pages.count()
          ? IntStream.range(0, pages.count())
              .mapToObj(page -> summary(index, page, column, pages))
              .toList()
          : List.of();
    } catch (IOException | RuntimeException | StackOverflowError unusable) {
      return List.of();
    }
  }

  private static RowGroup.Summary summary(
      ColumnIndex index, int page, Projection column, PageLocations pages) {
    long nulls = index.isSetNull_counts() ? index.getNull_counts().get(page) : -1;
    if (index.getNull_pages().get(page)) {
      // A writer that kept no statistics may flag its pages as null, with counts that disagree.
      int rows = pages.firstRow(page + 1) - pages.firstRow(page);
      return nulls == rows ? new RowGroup.Summary(null, null, rows, 0) : RowGroup.Summary.UNKNOWN;
    }
    return new RowGroup.Summary(
        RowGroup.bound(column, ByteBuffers.toByteArray(index.getMin_values().get(page))),
        RowGroup.bound(column, ByteBuffers.toByteArray(index.getMax_values().get(page))),
        nulls,
        index.isSetNan_counts() ? index.getNan_counts().get(page) : -1);
  }

  private InputStream at(long offset, int length) throws IOException {
    if (offset < start || length <= 0 || offset - start + length > bytes.length) {
      throw new IOException("The chunk has no such index");
    }
    return new ByteArrayInputStream(bytes, (int) (offset - start), length);
  }
}
