package dev.anabranch.storage.parquet.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.junit.jupiter.api.Test;

/** What whole files of a small size do not reach. */
class DecodersTest {
  @Test
  void runsOfEveryWidthReadFromAnyIndex() throws IOException {
    Random random = new Random(8);
    for (int width = 0; width <= Integer.SIZE; width++) {
      int[] values = new int[900];
      byte[] encoded;
      try (var encoder =
          new RunLengthBitPackingHybridEncoder(width, 64, 1 << 16, new HeapByteBufferAllocator())) {
        for (int i = 0; i < values.length; i++) {
          values[i] = i % 300 > 270 ? values[i - 1] : (int) random.nextLong(1L << width);
          encoder.writeInt(values[i]);
        }
        encoded = encoder.toBytes().toInputStream().readAllBytes();
      }
      HybridDecoder ranges = new HybridDecoder(bytes(encoded), width);
      int[] out = new int[values.length];
      for (int first = 0, count; first < 800; first += count + random.nextInt(9)) {
        count = 1 + random.nextInt(90);
        ranges.read(first, count, out, 3);
        assertThat(Arrays.copyOfRange(out, 3, 3 + count))
            .isEqualTo(Arrays.copyOfRange(values, first, first + count));
      }
      int[] indexes = IntStream.range(0, 100).map(i -> i * 9).toArray();
      new HybridDecoder(bytes(encoded), width).pick(indexes, indexes.length, out, 0);
      assertThat(out).startsWith(Arrays.stream(indexes).map(index -> values[index]).toArray());
    }
  }

  @Test
  @SuppressWarnings("deprecation")
  void oldLevelsArePackedFromTheHighestBit() {
    PageLevels levels = new PageLevels(7);
    levels.loadPrefixed(Encoding.BIT_PACKED, bytes(HexFormat.of().parseHex("053977")), 8);
    assertThat(levels.values()).startsWith(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void brotliPagesMustHaveTheirStatedSize() {
    byte[] hello = HexFormat.of().parseHex("0b028068656c6c6f03");
    byte[] out = new byte[5];
    try (Decompressor decompressor = new Decompressor()) {
      decompressor.decompress(CompressionCodec.BROTLI, bytes(hello), out, 5);
      assertThat(out).asString().isEqualTo("hello");
      assertThatThrownBy(
              () -> decompressor.decompress(CompressionCodec.BROTLI, bytes(hello), out, 4))
          .isInstanceOf(MalformedException.class);
    }
  }

  private static Bytes bytes(byte[] content) {
    return new Bytes(Arrays.copyOf(content, content.length + Bytes.SLACK), 0, content.length);
  }
}
