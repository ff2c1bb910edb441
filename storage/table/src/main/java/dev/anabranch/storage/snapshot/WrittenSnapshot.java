package dev.anabranch.storage.snapshot;

import dev.anabranch.storage.scan.prune.ManifestBounds;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A snapshot that keeps its manifests in memory, so the next statement reads no manifest list. */
record WrittenSnapshot(
    long sequenceNumber,
    long snapshotId,
    @Nullable Long parentId,
    long timestampMillis,
    String operation,
    Map<String, String> summary,
    Integer schemaId,
    String manifestListLocation,
    List<ManifestFile> manifests,
    ManifestBounds bounds)
    implements Snapshot {

  @Override
  public List<ManifestFile> allManifests(FileIO io) {
    return manifests;
  }

  @Override
  public List<ManifestFile> dataManifests(FileIO io) {
    return manifests.stream().filter(file -> file.content() == ManifestContent.DATA).toList();
  }

  @Override
  public List<ManifestFile> deleteManifests(FileIO io) {
    return manifests.stream().filter(file -> file.content() == ManifestContent.DELETES).toList();
  }

  @Override
  @Deprecated
  public Iterable<DataFile> addedDataFiles(FileIO io) {
    return asStored().addedDataFiles(io);
  }

  @Override
  @Deprecated
  public Iterable<DataFile> removedDataFiles(FileIO io) {
    return asStored().removedDataFiles(io);
  }

  @Override
  @Deprecated
  public Iterable<DeleteFile> addedDeleteFiles(FileIO io) {
    return asStored().addedDeleteFiles(io);
  }

  @Override
  @Deprecated
  public Iterable<DeleteFile> removedDeleteFiles(FileIO io) {
    return asStored().removedDeleteFiles(io);
  }

  private Snapshot asStored() {
    return SnapshotParser.fromJson(SnapshotParser.toJson(this));
  }
}
