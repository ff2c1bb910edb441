package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import com.github.luben.zstd.ZstdDecompressCtx;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses pages for one thread. */
public final class Decompressor implements AutoCloseable {
  private static final int HADOOP_BLOCK_HEADER = 8;

  private @Nullable ZstdDecompressCtx zstd;

  /** Whether {@link #decompress} knows the codec. */
  public static boolean supports(CompressionCodec codec) {
    return codec != CompressionCodec.LZO;
  }

  /** Fills exactly the first {@code size} bytes of {@code out}. */
  public void decompress(CompressionCodec codec, Bytes input, byte[] out, int size) {
    byte[] data = input.array();
    int start = input.position();
    int length = input.remaining();
    try {
      int produced =
          switch (codec) {
            case ZSTD -> zstd().decompressByteArray(out, 0, size, data, start, length);
            case SNAPPY -> new SnappyDecompressor().decompress(data, start, length, out, 0, size);
            case LZ4_RAW -> new Lz4Decompressor().decompress(data, start, length, out, 0, size);
            case LZ4 -> oldLz4(input, out, size);
            case GZIP -> drain(new GZIPInputStream(stream(input), 1 << 16), out, size);
            case BROTLI -> drain(new BrotliInputStream(stream(input)), out, size);
            case UNCOMPRESSED, LZO -> throw new IllegalArgumentException(codec.name());
          };
      check(produced == size, "a page does not have the size that its header gives");
    } catch (IOException e) {
      throw new MalformedException("a page cannot be decompressed: " + e.getMessage());
    }
  }

  private ZstdDecompressCtx zstd() {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    return zstd;
  }

  private static InputStream stream(Bytes input) {
    return new ByteArrayInputStream(input.array(), input.position(), input.remaining());
  }

  private static int drain(InputStream stream, byte[] out, int size) throws IOException {
    try (stream) {
      return stream.readNBytes(out, 0, size) + (stream.read() < 0 ? 0 : 1);
    }
  }

  /**
   * The deprecated LZ4 codec: Hadoop wrote blocks with two lengths in front, and Arrow a raw block.
   */
  private static int oldLz4(Bytes input, byte[] out, int size) {
    Lz4Decompressor lz4 = new Lz4Decompressor();
    if (!hasHadoopFrames(input, size)) {
      return lz4.decompress(input.array(), input.position(), input.remaining(), out, 0, size);
    }
    int done = 0;
    while (input.remaining() > 0) {
      int plain = Integer.reverseBytes(input.readInt());
      int packed = Integer.reverseBytes(input.readInt());
      done += lz4.decompress(input.array(), input.take(packed), packed, out, done, plain);
    }
    return done;
  }

  private static boolean hasHadoopFrames(Bytes input, int size) {
    ByteBuffer frames = ByteBuffer.wrap(input.array(), input.position(), input.remaining());
    long total = 0;
    while (frames.remaining() >= HADOOP_BLOCK_HEADER) {
      total += Integer.toUnsignedLong(frames.getInt());
      int packed = frames.getInt();
      if (packed < 0 || packed > frames.remaining()) {
        return false;
      }
      frames.position(frames.position() + packed);
    }
    return !frames.hasRemaining() && total == size;
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
      zstd = null;
    }
  }
}
