package dev.anabranch.storage.arrow.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.BlockSize;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.Parameters;
import org.junit.jupiter.api.Test;

class Lz4FrameTest {
  @Test
  void readsLinkedAndStoredBlocksAndChecksThem() throws IOException {
    byte[] plain = new byte[140_000];
    new Random(1).nextBytes(plain);
    // The first block does not compress, and the second repeats its end, and then one byte.
    System.arraycopy(plain, 60_000, plain, 66_000, 5_000);
    Arrays.fill(plain, 72_000, 73_000, (byte) 7);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new FramedLZ4CompressorOutputStream(
            packed, new Parameters(BlockSize.K64, true, true, true))) {
      out.write(plain);
    }
    byte[] frame = packed.toByteArray();
    byte[] read = new byte[plain.length];
    Lz4Frame.decompress(IpcMessage.littleEndian(frame), read);
    assertThat(read).isEqualTo(plain);
    assertThat(frame.length).isLessThan(plain.length - 4_000);

    frame[100]++;
    assertThatThrownBy(() -> Lz4Frame.decompress(IpcMessage.littleEndian(frame), read))
        .hasMessageContaining("checksum");
  }
}
