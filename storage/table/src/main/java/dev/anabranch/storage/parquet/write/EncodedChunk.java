package dev.anabranch.storage.parquet.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;

/**
 * Describes an encoded column chunk. Offsets count from the start of its row group.
 *
 * @param distinct the dictionary's size, or 0 if there is none
 */
record EncodedChunk(
    LeafColumn column,
    CompressionCodec codec,
    int offset,
    int length,
    long uncompressedLength,
    int distinct,
    List<Page> pages) {

  record Page(int offset, int length, int firstRow, ValueSummary summary) {}

  EncodedChunk movedTo(int start) {
    return new EncodedChunk(
        column,
        codec,
        start,
        length,
        uncompressedLength,
        distinct,
        pages.stream()
            .map(
                page ->
                    new Page(
                        page.offset - offset + start, page.length, page.firstRow, page.summary))
            .toList());
  }

  ValueSummary summary() {
    ValueSummary total = ValueSummary.EMPTY;
    for (Page page : pages) {
      total = total.plus(page.summary(), column);
    }
    return total;
  }

  ColumnMetaData metadata(long groupOffset) {
    ValueSummary summary = summary();
    Encoding encoding = distinct > 0 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    ColumnMetaData metadata =
        new ColumnMetaData(
            column.physicalType(),
            distinct > 0
                ? List.of(Encoding.PLAIN, Encoding.RLE, encoding)
                : List.of(Encoding.PLAIN, Encoding.RLE),
            column.path(),
            codec,
            summary.entries(),
            uncompressedLength,
            length,
            groupOffset + pages.get(0).offset());
    Statistics statistics = new Statistics().setNull_count(summary.nulls());
    if (column.isFloatingPoint()) {
      statistics.setNan_count(summary.nans());
    }
    // NaN sorts above every number, so a chunk with one gets no bounds: they would exclude it.
    if (summary.bounds() != null && summary.nans() == 0) {
      ValueSummary.Bounds bounds = summary.bounds().coveringZeros(column);
      statistics
          .setMin_value(bounds.lower())
          .setMax_value(bounds.upper())
          .setIs_min_value_exact(bounds.exact())
          .setIs_max_value_exact(bounds.exact());
    }
    if (distinct > 0) {
      statistics.setDistinct_count(distinct);
      metadata.setDictionary_page_offset(groupOffset + offset);
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
    }
    metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, pages.size()));
    return metadata.setStatistics(statistics);
  }

  OffsetIndex offsetIndex(long groupOffset) {
    return new OffsetIndex(
        pages.stream()
            .map(page -> new PageLocation(groupOffset + page.offset, page.length, page.firstRow))
            .toList());
  }

  Optional<ColumnIndex> columnIndex() {
    ColumnIndex index =
        new ColumnIndex(
            new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.UNORDERED);
    for (Page page : pages) {
      ValueSummary summary = page.summary();
      if (summary.nans() > 0) {
        return Optional.empty();
      }
      ValueSummary.Bounds bounds =
          summary.bounds() == null
              ? new ValueSummary.Bounds(new byte[0], new byte[0], true)
              : summary.bounds().coveringZeros(column);
      index.addToNull_pages(summary.bounds() == null);
      index.addToMin_values(ByteBuffer.wrap(bounds.lower()));
      index.addToMax_values(ByteBuffer.wrap(bounds.upper()));
      index.addToNull_counts(summary.nulls());
      if (column.isFloatingPoint()) {
        index.addToNan_counts(0);
      }
    }
    return Optional.of(index);
  }
}
