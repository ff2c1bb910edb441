package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.parquet.decode.MalformedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Copies a Parquet file in one pass, and verifies its footer and its pages' checksums on the way.
 */
public final class ParquetCopy {
  private final Tee input;

  private ParquetCopy(FileBytes file, OutputStream target, int blockBytes) {
    this.input = new Tee(file, target, blockBytes);
  }

  public static void copy(FileBytes file, OutputStream target, int blockBytes) throws IOException {
    List<Chunk> chunks = new ArrayList<>();
    for (RowGroup group : ParquetFooter.read(file).rowGroups()) {
      for (int index = 0; index < group.columns().size(); index++) {
        chunks.add(
            new Chunk(group.start(index), group.chunk(index).getNum_values(), group.isSealed()));
      }
    }
    chunks.sort(Comparator.comparingLong(Chunk::start));
    ParquetCopy copy = new ParquetCopy(file, target, blockBytes);
    try {
      chunks.forEach(copy::verify);
      copy.input.pass(file.length() - copy.input.position(), null);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (RuntimeException | StackOverflowError e) {
      throw ParquetErrors.explain(file.name(), "a column", e);
    }
  }

  private record Chunk(long start, long values, boolean sealed) {}

  private void verify(Chunk chunk) {
    input.pass(chunk.start() - input.position(), null);
    long left = chunk.values();
    while (left > 0) {
      PageHeader header = readHeader();
      CRC32 checksum = new CRC32();
      input.pass(header.getCompressed_page_size(), checksum);
      check(
          header.isSetCrc() ? (int) checksum.getValue() == header.getCrc() : !chunk.sealed(),
          "a page fails its checksum");
      left -=
          switch (header.getType()) {
            case DATA_PAGE -> header.getData_page_header().getNum_values();
            case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
            default -> 0;
          };
    }
    check(left == 0, "a page miscounts its values");
  }

  private PageHeader readHeader() {
    try {
      return Util.readPageHeader(input);
    } catch (IOException e) {
      throw new MalformedException("a page header cannot be decoded");
    }
  }

  /** Reads the file forwards, and writes each block that it fetches. */
  private static final class Tee extends InputStream {

    private final FileBytes file;
    private final OutputStream target;
    private final ByteBuffer block;
    private long fetched;

    Tee(FileBytes file, OutputStream target, int blockBytes) {
      this.file = file;
      this.target = target;
      this.block = ByteBuffer.allocate((int) Math.min(blockBytes, file.length())).limit(0);
    }

    long position() {
      return fetched - block.remaining();
    }

    private void fill() {
      if (!block.hasRemaining()) {
        int length = (int) Math.min(block.capacity(), file.length() - fetched);
        check(length > 0, "a page lies outside the file");
        file.read(fetched, block.array(), 0, length);
        try {
          target.write(block.array(), 0, length);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        fetched += length;
        block.position(0).limit(length);
      }
    }

    void pass(long count, @Nullable CRC32 checksum) {
      check(count >= 0, "its pages overlap");
      for (long left = count; left > 0; ) {
        fill();
        int some = (int) Math.min(left, block.remaining());
        if (checksum != null) {
          checksum.update(block.array(), block.position(), some);
        }
        block.position(block.position() + some);
        left -= some;
      }
    }

    @Override
    public int read() {
      fill();
      return block.get() & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
      fill();
      int some = Math.min(length, block.remaining());
      block.get(bytes, offset, some);
      return some;
    }
  }
}
