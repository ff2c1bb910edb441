package dev.anabranch.storage.snapshot;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.anabranch.storage.error.SqlState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * A row of a version 2 manifest.
 *
 * @param snapshotId the snapshot that added the file, or that deletes it
 */
record ManifestEntry(
    Status status, long snapshotId, long dataSequence, long fileSequence, StructLike file) {
  private static final int CONTENT = 0;
  private static final int PATH = 1;
  private static final int PARTITION = 3;
  private static final int RECORD_COUNT = 4;
  private static final int NULL_COUNTS = 8;
  private static final int LOWER_BOUNDS = 10;
  private static final int UPPER_BOUNDS = 11;

  /** In the order of their numbers in the format. */
  enum Status {
    EXISTING,
    ADDED,
    DELETED
  }

  static StructType type(StructType partition) {
    return type(partition, DataFile.CONTENT.asRequired());
  }

  private static StructType type(StructType partition, NestedField content) {
    StructType file =
        AvroFormat.struct(
            content,
            DataFile.FILE_PATH,
            DataFile.FILE_FORMAT,
            required(DataFile.PARTITION_ID, DataFile.PARTITION_NAME, partition),
            DataFile.RECORD_COUNT,
            DataFile.FILE_SIZE,
            DataFile.COLUMN_SIZES,
            DataFile.VALUE_COUNTS,
            DataFile.NULL_VALUE_COUNTS,
            DataFile.NAN_VALUE_COUNTS,
            DataFile.LOWER_BOUNDS,
            DataFile.UPPER_BOUNDS,
            DataFile.KEY_METADATA,
            DataFile.SPLIT_OFFSETS,
            DataFile.EQUALITY_IDS,
            DataFile.SORT_ORDER_ID,
            DataFile.REFERENCED_DATA_FILE);
    return StructType.of(
        required(0, "status", Types.IntegerType.get()),
        optional(1, "snapshot_id", Types.LongType.get()),
        optional(3, "sequence_number", Types.LongType.get()),
        optional(4, "file_sequence_number", Types.LongType.get()),
        required(2, "data_file", file));
  }

  static StructLike describe(ContentFile<?> file, StructType partitionType) {
    return new Tuple(
        file.content().id(),
        file.location(),
        file.format().toString(),
        promoted(file.partition(), partitionType),
        file.recordCount(),
        file.fileSizeInBytes(),
        file.columnSizes(),
        file.valueCounts(),
        file.nullValueCounts(),
        file.nanValueCounts(),
        file.lowerBounds(),
        file.upperBounds(),
        file.keyMetadata(),
        file.splitOffsets(),
        file.equalityFieldIds(),
        file.sortOrderId(),
        file instanceof DeleteFile deletes ? deletes.referencedDataFile() : null);
  }

  /**
   * Converts partition values to the current types: a source column may have been widened or
   * dropped.
   */
  private static StructLike promoted(StructLike partition, StructType type) {
    Tuple values = new Tuple(new Object[type.fields().size()]);
    for (int position = 0; position < values.size(); position++) {
      Object value = partition.get(position, Object.class);
      if (value != null) {
        switch (type.fields().get(position).type().typeId()) {
          case LONG -> values.set(position, ((Number) value).longValue());
          case DOUBLE -> values.set(position, ((Number) value).doubleValue());
          case UNKNOWN -> {}
          default -> values.set(position, value);
        }
      }
    }
    return values;
  }

  /** A manifest's live files, as {@code EXISTING} entries for a later snapshot. */
  static List<ManifestEntry> readLive(ManifestFile manifest, StructType partitionType, FileIO io) {
    return read(manifest, partitionType, io).stream()
        .filter(entry -> entry.status() != Status.DELETED)
        .map(
            entry ->
                new ManifestEntry(
                    Status.EXISTING,
                    entry.snapshotId(),
                    entry.dataSequence(),
                    entry.fileSequence(),
                    entry.file()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  static List<ManifestEntry> read(ManifestFile manifest, StructType partitionType, FileIO io) {
    List<ManifestEntry> entries = new ArrayList<>();
    // Manifests of format 1 have no content field, and no sequence numbers.
    Schema schema = new Schema(type(partitionType, DataFile.CONTENT).fields());
    try (CloseableIterable<StructLike> rows =
        InternalData.read(FileFormat.AVRO, io.newInputFile(manifest)).project(schema).build()) {
      for (StructLike row : rows) {
        StructLike file = row.get(4, StructLike.class);
        file.set(CONTENT, requireNonNullElse(file.get(CONTENT, Integer.class), 0));
        entries.add(
            new ManifestEntry(
                Status.values()[row.get(0, Integer.class)],
                requireNonNullElse(row.get(1, Long.class), manifest.snapshotId()),
                requireNonNullElse(row.get(2, Long.class), manifest.sequenceNumber()),
                requireNonNullElse(row.get(3, Long.class), manifest.sequenceNumber()),
                file));
      }
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Could not read %s: %s", manifest.path(), e);
    }
    return entries;
  }

  StructLike toRow() {
    return new Tuple(status.ordinal(), snapshotId, dataSequence, fileSequence, file);
  }

  String location() {
    return requireNonNull(file.get(PATH, CharSequence.class)).toString();
  }

  StructLike partition() {
    return requireNonNull(file.get(PARTITION, StructLike.class));
  }

  @SuppressWarnings("unchecked") // The maps have the types of the schema above.
  Metrics metrics() {
    return new Metrics(
        recordCount(),
        null,
        null,
        file.get(NULL_COUNTS, Map.class),
        null,
        file.get(LOWER_BOUNDS, Map.class),
        file.get(UPPER_BOUNDS, Map.class));
  }

  long recordCount() {
    return requireNonNull(file.get(RECORD_COUNT, Long.class));
  }
}
