package dev.anabranch.storage.scan.prune;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.type.DataType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Column bounds over all the files of each manifest. Iceberg's manifest list summarizes only
 * partitions, so a lookup by an increasing key would read every manifest. The bounds are stored in
 * the list's Avro header, which other engines ignore. Their lists have none, and prune nothing.
 *
 * @param header for each manifest, a sequence of a field id and two length-prefixed bounds
 */
public record ManifestBounds(Map<String, byte[]> header) {
  public static final ManifestBounds NONE = new ManifestBounds(Map.of());

  private static final String PREFIX = "anabranch.bounds.";
  private static final int FEWEST_FILES = 32;

  /** Every commit writes the list anew, so it must stay small. */
  private static final int BYTES_PER_MANIFEST = 512;

  private static final int LONGEST_BOUND = 64;

  /** Whether a manifest has files enough to be given bounds. */
  public static boolean areKeptFor(ManifestFile manifest) {
    Integer added = manifest.addedFilesCount();
    Integer existing = manifest.existingFilesCount();
    return added != null && existing != null && added + existing >= FEWEST_FILES;
  }

  public static ManifestBounds read(InputFile manifestList) {
    Map<String, byte[]> header = new HashMap<>();
    try (DataFileStream<Object> list =
        new DataFileStream<>(manifestList.newStream(), new GenericDatumReader<>())) {
      list.getMetaKeys().stream()
          .filter(key -> key.startsWith(PREFIX))
          .forEach(key -> header.put(key, list.getMeta(key)));
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Could not read %s: %s", manifestList.location(), e);
    }
    return new ManifestBounds(header);
  }

  /** Uses only the file's name, which does not change when the warehouse moves. */
  private static String keyOf(ManifestFile manifest) {
    return PREFIX + manifest.path().substring(manifest.path().lastIndexOf('/') + 1);
  }

  /** The bounds of a new manifest, from the statistics of its live files. */
  public static ManifestBounds of(ManifestFile manifest, Schema schema, List<Metrics> files) {
    ByteBuffer encoded = ByteBuffer.allocate(BYTES_PER_MANIFEST);
    for (NestedField column : schema.columns()) {
      if (column.type().isPrimitiveType()) {
        addColumn(column.fieldId(), IcebergTypes.toSql(column.type()), files, encoded);
      }
    }
    byte[] value = new byte[encoded.flip().remaining()];
    encoded.get(value);
    return new ManifestBounds(Map.of(keyOf(manifest), value));
  }

  private static void addColumn(int id, DataType type, List<Metrics> files, ByteBuffer encoded) {
    Object min = null;
    Object max = null;
    ByteBuffer lower = null;
    ByteBuffer upper = null;
    for (Metrics file : files) {
      if (file.recordCount().equals(ValueRange.get(file.nullValueCounts(), id))) {
        continue;
      }
      ByteBuffer low = ValueRange.get(file.lowerBounds(), id);
      ByteBuffer high = ValueRange.get(file.upperBounds(), id);
      ValueRange range = ValueRange.between(type, low, high);
      if (range.min() == null || range.max() == null) {
        return;
      }
      if (min == null || BoundValues.compare(range.min(), min) < 0) {
        min = range.min();
        lower = low;
      }
      if (max == null || BoundValues.compare(range.max(), max) > 0) {
        max = range.max();
        upper = high;
      }
    }
    if (lower != null
        && upper != null
        && Math.max(lower.remaining(), upper.remaining()) <= LONGEST_BOUND
        && Integer.BYTES + 2 + lower.remaining() + upper.remaining() <= encoded.remaining()) {
      encoded.putInt(id);
      encoded.put((byte) lower.remaining()).put(lower.duplicate());
      encoded.put((byte) upper.remaining()).put(upper.duplicate());
    }
  }

  /** What any of {@code known} says of these manifests. */
  public static ManifestBounds gather(List<ManifestFile> manifests, List<ManifestBounds> known) {
    Map<String, byte[]> all = new HashMap<>();
    known.forEach(bounds -> all.putAll(bounds.header));
    Map<String, byte[]> kept = new HashMap<>();
    manifests.stream()
        .filter(ManifestBounds::areKeptFor)
        .map(ManifestBounds::keyOf)
        .filter(all::containsKey)
        .forEach(key -> kept.put(key, all.get(key)));
    return new ManifestBounds(kept);
  }

  /** Says nothing of nulls and NaN. */
  public ValueRange range(ManifestFile manifest, int fieldId, DataType type) {
    ByteBuffer encoded = ByteBuffer.wrap(header.getOrDefault(keyOf(manifest), new byte[0]));
    while (encoded.hasRemaining()) {
      int id = encoded.getInt();
      ByteBuffer lower = nextBound(encoded);
      ByteBuffer upper = nextBound(encoded);
      if (id == fieldId) {
        return ValueRange.between(type, lower, upper);
      }
    }
    return ValueRange.UNKNOWN;
  }

  private static ByteBuffer nextBound(ByteBuffer encoded) {
    byte[] bound = new byte[encoded.get()];
    encoded.get(bound);
    return ByteBuffer.wrap(bound);
  }
}
