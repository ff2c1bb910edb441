package dev.anabranch.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.scan.Scans;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.write.IcebergOracle;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that parquet-java wrote, whole and damaged. {@code -Dparquet.seeds} asks for more. */
class GeneratedFilesTest {
  private static final List<CompressionCodecName> CODECS =
      List.of(
          CompressionCodecName.UNCOMPRESSED,
          CompressionCodecName.ZSTD,
          CompressionCodecName.SNAPPY,
          CompressionCodecName.GZIP,
          CompressionCodecName.LZ4_RAW);
  private static final int SEEDS = Integer.getInteger("parquet.seeds", 10);

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyRowsReadAsParquetJavaReadsThem(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    Path file = folder.resolve("rows.parquet");
    new GeneratedFile(seed / 2)
        .write(
            file,
            700,
            options ->
                options
                    .withWriterVersion(WriterVersion.values()[seed % 2])
                    .withCompressionCodec(CODECS.get(seed % CODECS.size()))
                    .withDictionaryEncoding(seed % 3 != 0)
                    .withByteStreamSplitEncoding(random.nextBoolean())
                    .withByteStreamSplitEncoding("l", seed % 4 == 2)
                    .withByteStreamSplitEncoding("wide", seed % 4 == 1)
                    .withDictionaryPageSize(100 << random.nextInt(8))
                    .withMinRowCountForPageSizeCheck(1)
                    .withPageRowCountLimit(20 + random.nextInt(200))
                    .withRowGroupRowCountLimit(400));
    List<String> expected = ParquetJavaOracle.rows(file);
    RowSource source = Scans.parquet(file);
    for (double share : new double[] {1, 0.7, 0.1, 0.01}) {
      double[] draws = random.doubles(expected.size()).toArray();
      IntPredicate wanted = row -> draws[row] < share;
      ScanRequest request =
          Scans.request(
              Scans.firstFields(source.fields().size()), Pruning.KEEP_ALL, 1 + random.nextInt(300));
      assertThat(texts(Scans.rows(source, request, wanted)))
          .isEqualTo(
              IntStream.range(0, draws.length).filter(wanted).mapToObj(expected::get).toList());
    }
  }

  /** With checksums, damage to pages changes no row. Without, it at least harms nothing else. */
  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, ZSTD, true",
    "PARQUET_2_0, SNAPPY, true",
    "PARQUET_2_0, UNCOMPRESSED, false"
  })
  void damageIsAnErrorThatNamesTheFile(
      WriterVersion version, CompressionCodecName codec, boolean checksums) throws IOException {
    Path file = folder.resolve("damaged.parquet");
    new GeneratedFile(1)
        .write(
            file,
            30,
            options ->
                options
                    .withWriterVersion(version)
                    .withCompressionCodec(codec)
                    .withMinRowCountForPageSizeCheck(1)
                    .withPageRowCountLimit(16)
                    .withPageWriteChecksumEnabled(checksums));
    byte[] whole = Files.readAllBytes(file);
    List<String> expected = texts(Scans.rows(Scans.parquet(file)));
    int footer =
        whole.length
            - 8
            - ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
    Random random = new Random(5);
    int errors = 0;
    for (int round = 0; round < 15 * SEEDS; round++) {
      int position = random.nextInt(whole.length);
      byte[] damaged = Arrays.copyOf(whole, round % 25 == 0 ? position : whole.length);
      if (damaged.length > position) {
        damaged[position] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, damaged);
      try {
        RowSource source = Scans.parquet(file);
        if (checksums && position < footer) {
          assertThat(texts(Scans.rows(source))).as("byte %d", position).isEqualTo(expected);
        } else {
          Scans.rows(source);
        }
      } catch (AnabranchException e) {
        assertThat(e).hasMessageContaining("damaged.parquet");
        if (checksums && position < footer) {
          assertThat(e.state().code()).as("byte %d", position).startsWith("58");
        }
        errors++;
      }
    }
    assertThat(errors).isGreaterThan(SEEDS);
  }

  private static List<String> texts(List<List<Object>> rows) {
    return rows.stream().map(IcebergOracle::text).toList();
  }
}
