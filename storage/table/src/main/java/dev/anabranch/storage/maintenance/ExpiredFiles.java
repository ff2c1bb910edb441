package dev.anabranch.storage.maintenance;

import dev.anabranch.storage.cache.MetadataCache;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.MovedFiles;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the files that expired commits used. Another engine's file has no log number in its name,
 * so it could belong to a write in progress, and a vacuum deletes it only if it is one of these.
 */
final class ExpiredFiles {
  private static final Pattern CHECKSUM = Pattern.compile("(.*/)\\.([^/]+)\\.crc");

  private ExpiredFiles() {}

  /**
   * The file that this one lives as long as: it may be a local copy of that, or the {@code
   * .name.crc} that Hadoop puts beside it on a disk.
   */
  static String ownerOf(String key) {
    return MovedFiles.sourceOf(
        key.endsWith(".crc") ? CHECKSUM.matcher(key).replaceFirst("$1$2") : key);
  }

  /**
   * The files reachable from committed metadata files among {@code garbage}, as far as they still
   * exist.
   */
  static Set<String> reachedFrom(
      Set<String> garbage,
      Collection<Flush> deadFlushes,
      Warehouse warehouse,
      Cancellation cancellation) {
    VersionStore versions = warehouse.versions();
    long oldest =
        garbage.stream()
            .flatMapToLong(key -> WarehouseFiles.beganOf(key).stream())
            .min()
            .orElse(Long.MAX_VALUE);
    List<Commit> commits =
        versions
            .reflog()
            .takeWhile(change -> change.number() > oldest)
            .flatMap(change -> Stream.ofNullable(change.to()))
            .map(versions::commitOf)
            .sorted(Comparator.comparingLong(Commit::generation))
            .toList();
    List<String> committed =
        Stream.concat(
                TableStates.in(commits, versions, cancellation).stream()
                    .map(MetadataPointer::pathOf),
                deadFlushes.stream().map(Flush::path))
            .filter(garbage::contains)
            .distinct()
            .toList();
    Tables tables = warehouse.tables();
    ReachableFiles reachable = new ReachableFiles(tables.files(), new MetadataCache("manifests"));
    new ParallelSteps(warehouse.ioPool(), cancellation)
        .forEach(committed, path -> ignoringMissingFiles(() -> add(path, tables, reachable)));
    return reachable.keys();
  }

  private static void add(String metadata, Tables tables, ReachableFiles reachable) {
    // That very file, and not what an erasure has put in its place.
    VersionedTable table =
        tables.load(TableEntry.blank("", "", "", new MetadataPointer(metadata)), null);
    table.statisticsFiles().forEach(file -> reachable.add(file.path()));
    table.partitionStatisticsFiles().forEach(file -> reachable.add(file.path()));
    table.snapshots().forEach(old -> ignoringMissingFiles(() -> reachable.add(table, old)));
  }

  static void ignoringMissingFiles(Runnable read) {
    try {
      read.run();
    } catch (AnabranchException e) {
      if (e.state() != SqlState.MISSING_FILE) {
        throw e;
      }
    }
  }
}
