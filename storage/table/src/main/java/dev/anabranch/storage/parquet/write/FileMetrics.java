package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.error.SqlState;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Type.TypeID;

/** Aggregates a file's column chunk statistics into Iceberg's metrics. */
final class FileMetrics {
  private FileMetrics() {}

  /** Each element of {@code groups} holds one row group's chunks. */
  static Metrics of(long rows, List<LeafColumn> columns, List<List<EncodedChunk>> groups) {
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (int leaf = 0; leaf < columns.size(); leaf++) {
      LeafColumn column = columns.get(leaf);
      int id = column.field().fieldId();
      if (!column.metrics().counts()) {
        continue;
      }
      ValueSummary summary = ValueSummary.EMPTY;
      for (List<EncodedChunk> group : groups) {
        sizes.merge(id, (long) group.get(leaf).length(), Long::sum);
        summary = summary.plus(group.get(leaf).summary(), column);
      }
      if (column.maxRepetition() > 0) {
        continue;
      }
      values.put(id, summary.entries());
      nulls.put(id, summary.nulls());
      if (column.isFloatingPoint()) {
        nans.put(id, summary.nans());
      }
      ValueSummary.Bounds bounds = summary.bounds();
      if (bounds != null
          && column.metrics().boundLength() > 0
          && everyReaderAgrees(column, bounds)) {
        lower.put(id, serialize(column, bounds.lower()));
        upper.put(id, serialize(column, bounds.upper()));
      }
    }
    return new Metrics(rows, sizes, values, nulls, nans, lower, upper);
  }

  /** Iceberg's Java library orders UUIDs as two signed numbers, and all others as bytes. */
  private static boolean everyReaderAgrees(LeafColumn column, ValueSummary.Bounds bounds) {
    return !column.is(TypeID.UUID) || (bounds.lower()[0] ^ bounds.upper()[0]) >= 0;
  }

  /** Iceberg's form of a single value is Parquet's, except for decimals. */
  private static ByteBuffer serialize(LeafColumn column, byte[] plain) {
    if (!column.is(TypeID.DECIMAL)) {
      return ByteBuffer.wrap(plain);
    }
    BigInteger unscaled =
        switch (column.physicalType()) {
          case INT32 -> BigInteger.valueOf(LeafColumn.read(plain).getInt());
          case INT64 -> BigInteger.valueOf(LeafColumn.read(plain).getLong());
          case FIXED_LEN_BYTE_ARRAY -> new BigInteger(plain);
          default -> throw SqlState.unexpected(column.physicalType());
        };
    return ByteBuffer.wrap(unscaled.toByteArray());
  }
}
