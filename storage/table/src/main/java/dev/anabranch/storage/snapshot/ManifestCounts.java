package dev.anabranch.storage.snapshot;

import dev.anabranch.storage.snapshot.ManifestEntry.Status;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** How many files and rows a manifest adds, keeps and deletes. */
final class ManifestCounts {
  /** In the order of a manifest list's fields. */
  private static final List<Status> LISTED = List.of(Status.ADDED, Status.EXISTING, Status.DELETED);

  private final int[] files = new int[Status.values().length];
  private final long[] rows = new long[files.length];

  ManifestCounts(List<ManifestEntry> entries) {
    for (ManifestEntry entry : entries) {
      files[entry.status().ordinal()]++;
      rows[entry.status().ordinal()] += entry.recordCount();
    }
  }

  /** A copy of the manifest with these counts. */
  ManifestFile applyTo(ManifestFile manifest) {
    @Nullable Object[] fields = ManifestList.fieldsOf(manifest);
    for (int i = 0; i < LISTED.size(); i++) {
      fields[ManifestList.FIRST_COUNT + i] = files[LISTED.get(i).ordinal()];
      fields[ManifestList.FIRST_COUNT + LISTED.size() + i] = rows[LISTED.get(i).ordinal()];
    }
    return ManifestList.manifestOf(fields);
  }

  /** Fills in missing counts, which are optional in format 1 and required in format 2. */
  static ManifestFile complete(ManifestFile manifest, PartitionSpec spec, FileIO io) {
    if (Stream.of(
            manifest.addedFilesCount(),
            manifest.existingFilesCount(),
            manifest.deletedFilesCount(),
            manifest.addedRowsCount(),
            manifest.existingRowsCount(),
            manifest.deletedRowsCount())
        .allMatch(Objects::nonNull)) {
      return manifest;
    }
    return new ManifestCounts(ManifestEntry.read(manifest, spec.partitionType(), io))
        .applyTo(manifest);
  }
}
