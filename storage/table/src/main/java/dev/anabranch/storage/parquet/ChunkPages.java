package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.parquet.decode.Bytes;
import dev.anabranch.storage.parquet.decode.MalformedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pages of one column chunk without decompressing any: one after the other, or by its
 * offset index.
 */
final class ChunkPages {
  private static final int MAX_PAGE_SIZE = 1 << 30;
  private static final int USUAL_HEADER_SIZE = 8 << 10;
  private static final int MAX_HEADER_SIZE = 16 << 20;

  /** {@code entries} counts nulls too, and is 0 for a dictionary. */
  record Page(PageHeader header, long position, long firstEntry, int entries) {}

  private final FileWindow window;
  private final ColumnMetaData chunk;
  private final boolean sealed;
  private final @Nullable PageLocations locations;
  private final Queue<Page> found = new ArrayDeque<>();
  private long position;
  private long end;
  private long entriesLeft;

  ChunkPages(FileWindow window, RowGroup group, int index, @Nullable PageLocations locations) {
    this.locations = locations;
    this.window = window;
    this.chunk = group.chunk(index);
    this.sealed = group.isSealed();
    this.position = group.start(index);
    this.end = position + group.size(index);
    this.entriesLeft = chunk.getNum_values();
  }

  ColumnMetaData chunk() {
    return chunk;
  }

  /** The next page. Pages before the one that holds {@code entry} may be left out. */
  @Nullable Page next(long entry) {
    if (locations != null) {
      return entry < chunk.getNum_values() ? jump(locations, (int) entry) : null;
    }
    // Page checksums do not cover headers, so a damaged count could shift rows unnoticed. Find all
    // pages first, to check their counts against the footer. That is free if the chunk is in
    // memory, and cheap for our own files, which have few pages.
    while (entriesLeft > 0 && (found.isEmpty() || window.isSmall() || sealed)) {
      findPage();
    }
    return found.poll();
  }

  /** Fetches just the page of the row, or the dictionary if that has not been read yet. */
  private Page jump(PageLocations pages, int row) {
    int rows = 0;
    if (position < pages.offset(0)) {
      end = pages.offset(0);
    } else {
      int page = pages.pageOf(row);
      position = pages.offset(page);
      end = pages.offset(page + 1);
      entriesLeft = chunk.getNum_values() - pages.firstRow(page);
      rows = pages.firstRow(page + 1) - pages.firstRow(page);
    }
    window.get(position, Math.toIntExact(end - position));
    findPage();
    Page page = found.poll();
    if (page == null || page.entries() != rows) {
      throw new MalformedException("a page contradicts the offset index");
    }
    position = end;
    return page;
  }

  private void findPage() {
    PageHeader header = readHeader();
    int size = header.getCompressed_page_size();
    check(size >= 0 && size <= end - position, "a page lies outside its column chunk");
    check(
        size <= MAX_PAGE_SIZE
            && header.getUncompressed_page_size() >= 0
            && header.getUncompressed_page_size()
                <= Math.min(MAX_PAGE_SIZE, Math.max(size, chunk.getTotal_uncompressed_size())),
        "a page is larger than its column chunk, or than the limit of 1 GB");
    int entries =
        switch (header.getType()) {
          case DATA_PAGE -> header.getData_page_header().getNum_values();
          case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
          default -> 0;
        };
    check(entries >= 0 && entries <= entriesLeft, "a page miscounts its values");
    check(!sealed || fitsFooter(header), "a page header contradicts the footer");
    if (entries > 0 || header.getType() == PageType.DICTIONARY_PAGE) {
      found.add(new Page(header, position, chunk.getNum_values() - entriesLeft, entries));
    }
    position += size;
    entriesLeft -= entries;
  }

  /** Checks the header's other fields against the footer, since no checksum protects them. */
  private boolean fitsFooter(PageHeader header) {
    DataPageHeader data = header.getData_page_header();
    return header.isSetCrc()
        && (data == null
            || (data.getDefinition_level_encoding() == Encoding.RLE
                && data.getRepetition_level_encoding() == Encoding.RLE
                && chunk.getEncoding_stats().stream()
                    .anyMatch(
                        pages ->
                            pages.getPage_type() == header.getType()
                                && pages.getEncoding() == data.getEncoding())));
  }

  private PageHeader readHeader() {
    long most = Math.min(end - position, MAX_HEADER_SIZE);
    check(most > 0, "a column chunk ends too early");
    for (long guess = USUAL_HEADER_SIZE; ; guess *= 16) {
      int size = (int) Math.min(most, guess);
      Bytes bytes = sealed ? window.peek(position, size) : window.get(position, size);
      ByteArrayInputStream input =
          new ByteArrayInputStream(bytes.array(), bytes.position(), bytes.remaining());
      try {
        PageHeader header = Util.readPageHeader(input);
        position += bytes.remaining() - input.available();
        return header;
      } catch (IOException | StackOverflowError e) {
        if (guess >= most) {
          throw new MalformedException("a page header cannot be decoded");
        }
      }
    }
  }

  /** The page's stored bytes, after verifying its checksum. */
  Bytes body(Page page) {
    Bytes body = window.get(page.position(), page.header().getCompressed_page_size());
    if (page.header().isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body.array(), body.position(), body.remaining());
      check((int) checksum.getValue() == page.header().getCrc(), "a page fails its checksum");
    }
    return body;
  }
}
