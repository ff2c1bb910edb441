package dev.anabranch.storage.parquet.write;

import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongBiFunction;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.parquet.format.CompressionCodec;

/**
 * What a table's properties say about its Parquet files. A value that cannot be honoured is refused
 * when it is set, so one that is found here came from elsewhere, and gives way to the default.
 *
 * @param pageRows a power of two
 * @param groupBytes the most heap that a row group's rows may take
 */
public record WriteOptions(
    CompressionCodec codec,
    int level,
    int pageBytes,
    int pageRows,
    long dictionaryBytes,
    long groupBytes) {
  /** The most that a page usually holds before it is compressed. */
  public static final int PAGE_BYTES = 1 << 20;

  /** The same where rows are fetched one by one, each at the price of decoding its page. */
  public static final int SMALL_PAGE_BYTES = 64 << 10;

  public static final WriteOptions DEFAULT =
      new WriteOptions(CompressionCodec.ZSTD, 1, PAGE_BYTES, 16_384, 2 << 20, 128L << 20);

  public static WriteOptions ofData(Map<String, String> properties, int pageBytes) {
    WriteOptions usual = DEFAULT;
    return new WriteOptions(
            usual.codec,
            usual.level,
            pageBytes,
            usual.pageRows,
            usual.dictionaryBytes,
            usual.groupBytes)
        .with(properties, "write.parquet.");
  }

  public static WriteOptions ofDeletes(Map<String, String> properties) {
    return ofData(properties, PAGE_BYTES).with(properties, "write.delete.parquet.");
  }

  private WriteOptions with(Map<String, String> properties, String prefix) {
    ToLongBiFunction<String, Long> size =
        (name, usual) -> Math.max(1, NumberUtils.toLong(properties.get(prefix + name), usual));
    return new WriteOptions(
        switch (properties
            .getOrDefault(prefix + "compression-codec", "")
            .toLowerCase(Locale.ROOT)) {
          case "zstd" -> CompressionCodec.ZSTD;
          case "snappy" -> CompressionCodec.SNAPPY;
          case "gzip" -> CompressionCodec.GZIP;
          case "lz4_raw" -> CompressionCodec.LZ4_RAW;
          case "uncompressed" -> CompressionCodec.UNCOMPRESSED;
          default -> codec;
        },
        Math.max(0, NumberUtils.toInt(properties.get(prefix + "compression-level"), level)),
        (int) Math.min(1 << 30, size.applyAsLong("page-size-bytes", (long) pageBytes)),
        (int)
            Long.highestOneBit(
                Math.min(DEFAULT.pageRows, size.applyAsLong("page-row-limit", (long) pageRows))),
        size.applyAsLong("dict-size-bytes", dictionaryBytes),
        Math.min(DEFAULT.groupBytes, size.applyAsLong("row-group-size-bytes", groupBytes)));
  }
}
