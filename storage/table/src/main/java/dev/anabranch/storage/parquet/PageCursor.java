package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.parquet.ChunkPages.Page;
import dev.anabranch.storage.parquet.decode.Bytes;
import dev.anabranch.storage.parquet.decode.Decompressor;
import dev.anabranch.storage.parquet.decode.PageLevels;
import dev.anabranch.storage.parquet.decode.PageValues;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** One leaf's current page: its entries' levels, and the values of those that are not null. */
final class PageCursor {
  private final int chunk;
  private final ParquetField.Depth depth;
  private final Decompressor decompressor;
  private final ReaderMemory memory;
  private final ReaderMemory.Buffer buffer;
  private final PageLevels repetitions;
  private final PageLevels definitions;
  private final PageValues values;
  private @Nullable ChunkPages pages;
  private long firstEntry;
  private int entries;
  private int valueCount;
  private int[] valueIndexes = {};
  private long counted;

  PageCursor(Projection leaf, Decompressor decompressor, ReaderMemory memory) {
    ParquetField source = requireNonNull(leaf.source());
    this.chunk = requireNonNull(source.leaf()).chunk();
    this.depth = source.depth();
    this.decompressor = decompressor;
    this.memory = memory;
    this.buffer = memory.newBuffer();
    this.repetitions = new PageLevels(depth.repetition());
    this.definitions = new PageLevels(depth.defined());
    this.values = new PageValues(leaf.stored(), leaf.type());
  }

  int chunk() {
    return chunk;
  }

  ParquetField.Depth depth() {
    return depth;
  }

  void open(FileWindow window, RowGroup group, @Nullable PageLocations locations) {
    long total = group.chunk(chunk).getNum_values();
    check(
        depth.repetition() == 0 ? total == group.rows() : total >= group.rows(),
        "a column chunk miscounts its values");
    pages = new ChunkPages(window, group, chunk, locations);
    firstEntry = 0;
    entries = 0;
    values.startChunk();
  }

  /** Advances to the page that holds the entry, skipping earlier ones. False if there is none. */
  boolean seek(long entry) {
    while (entry >= firstEntry + entries) {
      Page page = requireNonNull(pages).next(entry);
      if (page == null) {
        return false;
      }
      firstEntry = page.firstEntry();
      entries = page.entries();
      if (page.header().getType() == PageType.DICTIONARY_PAGE) {
        loadDictionary(page);
      } else if (entry < firstEntry + entries) {
        load(page);
      }
    }
    return true;
  }

  private void loadDictionary(Page page) {
    values.loadDictionary(
        decompress(requireNonNull(pages).body(page), page.header().getUncompressed_page_size()),
        page.header().getDictionary_page_header().getNum_values());
  }

  private void load(Page page) {
    Bytes body = requireNonNull(pages).body(page);
    int size = page.header().getUncompressed_page_size();
    Encoding encoding;
    if (page.header().getType() == PageType.DATA_PAGE) {
      DataPageHeader header = page.header().getData_page_header();
      encoding = header.getEncoding();
      body = decompress(body, size);
      repetitions.loadPrefixed(header.getRepetition_level_encoding(), body, entries);
      definitions.loadPrefixed(header.getDefinition_level_encoding(), body, entries);
    } else {
      DataPageHeaderV2 header = page.header().getData_page_header_v2();
      encoding = header.getEncoding();
      int start = body.position();
      repetitions.load(body.slice(header.getRepetition_levels_byte_length()), entries);
      definitions.load(body.slice(header.getDefinition_levels_byte_length()), entries);
      if (header.isIs_compressed()) {
        body = decompress(body, size - (body.position() - start));
      }
    }
    valueCount = definitions.allMax() ? entries : indexValues();
    values.load(encoding, body, valueCount);
    long retained =
        values.retainedBytes()
            + repetitions.retainedBytes()
            + definitions.retainedBytes()
            + 4L * valueIndexes.length;
    memory.add(retained - counted);
    counted = retained;
  }

  private Bytes decompress(Bytes input, int size) {
    CompressionCodec codec = requireNonNull(pages).chunk().getCodec();
    if (codec == CompressionCodec.UNCOMPRESSED || input.remaining() == 0) {
      check(input.remaining() == size, "a page does not have the size that its header gives");
      return input;
    }
    check(size >= 0, "a page has a negative size");
    byte[] plain = buffer.atLeast(size);
    decompressor.decompress(codec, input, plain, size);
    return new Bytes(plain, 0, size);
  }

  private int indexValues() {
    valueIndexes = valueIndexes.length < entries ? new int[entries] : valueIndexes;
    int[] levels = definitions.values();
    int defined = depth.defined();
    int seen = 0;
    for (int entry = 0; entry < entries; entry++) {
      seen += (defined - 1 - levels[entry]) >>> 31;
      valueIndexes[entry] = Math.max(seen - 1, 0);
    }
    return seen;
  }

  long firstEntry() {
    return firstEntry;
  }

  int entries() {
    return entries;
  }

  int valueCount() {
    return valueCount;
  }

  boolean hasNulls() {
    return valueCount < entries;
  }

  /**
   * If the page {@link #hasNulls}: each entry's index among the non-null values. A null gets a
   * neighbour's index, so values can be gathered straight into their rows in one pass.
   */
  int[] valueIndexes() {
    return valueIndexes;
  }

  int[] definitions() {
    return definitions.values();
  }

  int[] repetitions() {
    return repetitions.values();
  }

  PageValues values() {
    return values;
  }

  /** Stops counting its memory, as it is thrown away. */
  void release() {
    buffer.release();
    memory.add(-counted);
    counted = 0;
  }
}
