package dev.anabranch.storage.iceberg;

import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that a table's metadata takes once Iceberg has built its lazy indexes. */
final class MetadataWeight {
  private static final long TABLE_BYTES = 4096;
  private static final long FIELD_BYTES = 500;
  private static final long SNAPSHOT_BYTES = 300;
  private static final long PROPERTY_BYTES = 130;
  private static final long LOG_ENTRY_BYTES = 250;
  private static final long MANIFEST_BYTES = 500;

  // A table has at most about this many small manifests. The others are counted by files.
  private static final long SMALL_MANIFESTS = 48;
  private static final long FILES_PER_MANIFEST = 128;

  private MetadataWeight() {}

  static long of(TableMetadata table) {
    long bytes = TABLE_BYTES + of(table.properties());
    for (Schema schema : table.schemas()) {
      bytes += of(schema.asStruct());
    }
    for (Snapshot snapshot : table.snapshots()) {
      bytes += SNAPSHOT_BYTES + of(snapshot.summary());
    }
    return bytes
        + FIELD_BYTES * table.specs().stream().mapToLong(spec -> spec.fields().size()).sum()
        + LOG_ENTRY_BYTES * table.previousFiles().size()
        + MANIFEST_BYTES * manifests(table.currentSnapshot());
  }

  private static long of(Type type) {
    long bytes = 0;
    if (type.isNestedType()) {
      for (NestedField field : type.asNestedType().fields()) {
        bytes += FIELD_BYTES + (field.doc() == null ? 0 : field.doc().length()) + of(field.type());
      }
    }
    return bytes;
  }

  private static long of(@Nullable Map<String, String> properties) {
    return properties == null
        ? 0
        : properties.values().stream().mapToLong(value -> PROPERTY_BYTES + value.length()).sum();
  }

  /** Estimates the number of manifests, whose list a snapshot caches once it has read it. */
  private static long manifests(@Nullable Snapshot snapshot) {
    if (snapshot == null || snapshot.summary() == null) {
      return 0;
    }
    long files =
        count(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP)
            + count(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP);
    return Math.min(files, SMALL_MANIFESTS) + files / FILES_PER_MANIFEST;
  }

  /** Another engine may have left the count out, or written anything. */
  private static long count(Snapshot snapshot, String property) {
    try {
      return Math.max(0, PropertyUtil.propertyAsInt(snapshot.summary(), property, 0));
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
