package dev.anabranch.storage.moved;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;

/**
 * Tells whether Iceberg's files lead to a moved one. The names of the driver's own manifests mostly
 * tell. Any other is read, once in a process.
 */
final class RootCheck {
  /** By a file's location, whether all that it leads to is below its own root. */
  private static final HeapCache<String, Boolean> LOCAL = new HeapCache<>("manifests");

  private final Warehouse warehouse;
  private final MovedFiles moved;

  RootCheck(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.moved = new MovedFiles(warehouse.tables().io());
  }

  /** Whether another engine can use this metadata file as it is. */
  boolean isLocal(TableMetadata metadata) {
    if (!moved.io().owns(metadata.metadataFileLocation())) {
      return true;
    }
    return Stream.of(
                Stream.of(metadata.location()),
                metadata.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file),
                metadata.statisticsFiles().stream().map(StatisticsFile::path),
                metadata.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
            .flatMap(locations -> locations)
            .noneMatch(moved::isMoved)
        && all(metadata.snapshots(), snapshot -> isLocal(snapshot, metadata));
  }

  /** An engine finds out by itself that a file is gone, if it ever needs that. */
  boolean isLocal(Snapshot snapshot, TableMetadata metadata) {
    String list = snapshot.manifestListLocation();
    try {
      return list == null
          || isLocal(list, file -> all(file.manifests(), one -> isLocalManifest(one.location())));
    } catch (AnabranchException e) {
      if (!isUnreadable(e)) {
        throw e;
      }
      if (!snapshot.equals(metadata.currentSnapshot())) {
        LOCAL.put(list, true, 0);
      }
      return true;
    }
  }

  static boolean isUnreadable(AnabranchException e) {
    return e.state() == SqlState.MISSING_FILE || e.state() == SqlState.DAMAGED_FILE;
  }

  /** This does not look inside delete files, which matter only beside a moved data file. */
  boolean isLocalManifest(String location) {
    return isLocal(
        location,
        file -> file.files().stream().map(ListedFile::location).noneMatch(moved::isMoved));
  }

  private boolean isLocal(String location, Predicate<AvroFile> test) {
    return moved.isKnownLocal(location)
        || (!moved.isMoved(location)
            && LOCAL.get(
                location,
                first -> new Weighed<>(test.test(AvroFile.read(moved.io(), location)), 0)));
  }

  private <T> boolean all(List<T> items, Predicate<T> test) {
    return !IoPool.readAll(warehouse.isRemote(), items, test::test).contains(false);
  }
}
