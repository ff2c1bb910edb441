package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** Turns a whole column chunk into pages. It sees all values first, and picks one encoding. */
final class ChunkEncoder implements AutoCloseable {

  private static final int MIN_USES_PER_DICTIONARY_VALUE = 5;

  /** Below this, zstd saves nothing and would load a native library for a one-row insert. */
  private static final int MIN_COMPRESSED_BYTES = 1024;

  private final ByteSink out;
  private final WriteOptions options;
  private final ByteSink page = new ByteSink();
  private final PageCompressor compressor;
  private final DistinctValues distinctValues = new DistinctValues();
  private final CRC32 checksum = new CRC32();

  private long uncompressedLength;

  ChunkEncoder(ByteSink out, WriteOptions options) {
    this.options = options;
    this.compressor = new PageCompressor(options);
    this.out = out;
  }

  EncodedChunk encode(LeafColumn column, FieldLevels levels, ColumnValues values) {
    int offset = out.size();
    uncompressedLength = 0;
    long plainBytes = values.plainBytes();
    CompressionCodec codec =
        options.codec() == CompressionCodec.ZSTD && plainBytes < MIN_COMPRESSED_BYTES
            ? CompressionCodec.UNCOMPRESSED
            : options.codec();
    int distinct = writeDictionary(values, levels.values(), codec);
    // A power of two, so that batches do not straddle pages.
    int pageEntries =
        distinct > 0 || plainBytes <= options.pageBytes()
            ? options.pageRows()
            : Integer.highestOneBit(
                (int)
                    Math.min(
                        options.pageRows(),
                        1 + (long) levels.entries() * options.pageBytes() / plainBytes));
    List<EncodedChunk.Page> pages = new ArrayList<>();
    for (int from = 0, firstValue = 0, firstRow = 0; from < levels.entries(); ) {
      int to = levels.rowStart(from + pageEntries);
      int endValue = firstValue + levels.countValues(from, to);
      int pageOffset = out.size();
      page.truncate(0);
      levels.write(from, to, page);
      ValueSummary summary = writeValues(values, firstValue, endValue, to - from, distinct);
      Encoding encoding = distinct > 0 ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
      writePage(
          new PageHeader()
              .setType(PageType.DATA_PAGE)
              .setData_page_header(
                  new DataPageHeader(to - from, encoding, Encoding.RLE, Encoding.RLE)),
          codec);
      pages.add(new EncodedChunk.Page(pageOffset, out.size() - pageOffset, firstRow, summary));
      firstRow += levels.countRows(from, to);
      firstValue = endValue;
      from = to;
    }
    return new EncodedChunk(
        column, codec, offset, out.size() - offset, uncompressedLength, distinct, pages);
  }

  /** Returns the dictionary's size, or 0 where one would not pay. */
  private int writeDictionary(ColumnValues values, int count, CompressionCodec codec) {
    int distinct = values.number(distinctValues, count / MIN_USES_PER_DICTIONARY_VALUE);
    if (distinct <= 0) {
      return 0;
    }
    ColumnValues dictionary = values.pick(distinctValues.firstRows(), distinct);
    if (dictionary.plainBytes() > options.dictionaryBytes()) {
      return 0;
    }
    page.truncate(0);
    dictionary.writePlain(0, distinct, page);
    writePage(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(distinct, Encoding.PLAIN)),
        codec);
    return distinct;
  }

  private ValueSummary writeValues(
      ColumnValues values, int from, int to, int entries, int distinct) {
    int[] ids = distinct > 0 ? distinctValues.ids() : null;
    if (ids == null) {
      values.writePlain(from, to, page);
    } else {
      int bitWidth = HybridEncoder.bitWidth(distinct - 1);
      page.write(bitWidth);
      HybridEncoder.encode(ids, from, to, bitWidth, page);
    }
    return new ValueSummary(
        entries,
        entries - (to - from),
        values.countNans(from, to),
        from == to ? null : values.bounds(from, to, ids));
  }

  private void writePage(PageHeader header, CompressionCodec codec) {
    ByteSink body = compressor.compress(codec, page);
    checksum.reset();
    checksum.update(body.array(), 0, body.size());
    header
        .setUncompressed_page_size(page.size())
        .setCompressed_page_size(body.size())
        .setCrc((int) checksum.getValue());
    int start = out.size();
    try {
      Util.writePageHeader(header, out);
    } catch (IOException e) {
      throw SqlState.INTERNAL.error(e, "A Parquet page header could not be encoded.");
    }
    uncompressedLength += out.size() - start + page.size();
    out.write(body.array(), 0, body.size());
  }

  long retainedBytes() {
    return (long) page.array().length
        + compressor.retainedBytes()
        + 8L * distinctValues.ids().length;
  }

  @Override
  public void close() {
    compressor.close();
  }
}
