package dev.anabranch.storage.parquet.write;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.anabranch.storage.error.SqlState;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Compresses pages for one thread. */
final class PageCompressor implements AutoCloseable {
  private final WriteOptions options;
  private final ByteSink compressed = new ByteSink();
  private @Nullable ZstdCompressCtx zstd;

  PageCompressor(WriteOptions options) {
    this.options = options;
  }

  /** The result holds until the next call. */
  ByteSink compress(CompressionCodec codec, ByteSink page) {
    compressed.truncate(0);
    return switch (codec) {
      case UNCOMPRESSED -> page;
      case ZSTD -> zstd(page);
      case SNAPPY -> block(new SnappyCompressor(), page);
      case LZ4_RAW -> block(new Lz4Compressor(), page);
      case GZIP -> gzip(page);
      default -> throw SqlState.unexpected(codec);
    };
  }

  private ByteSink zstd(ByteSink page) {
    if (zstd == null) {
      zstd = new ZstdCompressCtx().setLevel(options.level());
    }
    compressed.extend(Zstd.compressBound(page.size()));
    compressed.truncate(
        zstd.compressByteArray(
            compressed.array(), 0, compressed.size(), page.array(), 0, page.size()));
    return compressed;
  }

  private ByteSink block(Compressor compressor, ByteSink page) {
    compressed.extend(compressor.maxCompressedLength(page.size()));
    compressed.truncate(
        compressor.compress(
            page.array(), 0, page.size(), compressed.array(), 0, compressed.size()));
    return compressed;
  }

  private ByteSink gzip(ByteSink page) {
    try (OutputStream out = new Gzip(compressed, options.level())) {
      out.write(page.array(), 0, page.size());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return compressed;
  }

  private static final class Gzip extends GZIPOutputStream {
    Gzip(OutputStream out, int level) throws IOException {
      super(out);
      def.setLevel(Math.min(level, Deflater.BEST_COMPRESSION));
    }
  }

  long retainedBytes() {
    return compressed.array().length;
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
    }
  }
}
