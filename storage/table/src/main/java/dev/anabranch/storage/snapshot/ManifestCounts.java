package dev.anabranch.storage.snapshot;

import dev.anabranch.storage.snapshot.ManifestEntry.Status;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.io.FileIO;

/** How many files and rows a manifest adds, keeps and deletes. */
final class ManifestCounts {
  private final int[] files = new int[Status.values().length];
  private final long[] rows = new long[files.length];

  ManifestCounts(List<ManifestEntry> entries) {
    for (ManifestEntry entry : entries) {
      files[entry.status().ordinal()]++;
      rows[entry.status().ordinal()] += entry.recordCount();
    }
  }

  int files(Status status) {
    return files[status.ordinal()];
  }

  long rows(Status status) {
    return rows[status.ordinal()];
  }

  /** A list of format 1 may leave out the counts, which one of format 2 must have. */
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
    ManifestCounts counts =
        new ManifestCounts(ManifestEntry.read(manifest, spec.partitionType(), io));
    return ManifestWriter.manifestFile(
        manifest.path(),
        manifest.length(),
        manifest.partitionSpecId(),
        manifest.content().id(),
        manifest.sequenceNumber(),
        manifest.minSequenceNumber(),
        manifest.snapshotId(),
        counts.files(Status.ADDED),
        counts.files(Status.EXISTING),
        counts.files(Status.DELETED),
        counts.rows(Status.ADDED),
        counts.rows(Status.EXISTING),
        counts.rows(Status.DELETED),
        manifest.partitions());
  }
}
