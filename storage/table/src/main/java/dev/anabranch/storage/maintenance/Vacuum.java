package dev.anabranch.storage.maintenance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.WarehouseFiles;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.scan.key.IndexFile;
import dev.anabranch.storage.version.Retention;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;

/**
 * Deletes the table files that no retained commit uses: a mark-and-sweep that takes no lock.
 *
 * <p>The new horizon is published first. From then on the log refuses a commit whose work began
 * before the horizon, or that takes files from an expired commit. A file's name starts with the log
 * number at which its writer began, so with the horizon at 100:
 *
 * <pre>
 *  w40-a.parquet    in a retained commit     kept
 *  w41-b.parquet    only in expired commits  deleted
 *  w90-c.parquet    in an open transaction   deleted, and that transaction cannot commit
 *  w120-d.parquet   in an open transaction   kept, since it may still commit
 * </pre>
 */
public final class Vacuum {
  /** What was deleted, or would be. */
  public record Outcome(long files, long bytes) {}

  private final VersionStore versions;
  private final Tables tables;
  private final Cancellation cancellation;
  private final ParallelSteps workers;

  private Vacuum(Warehouse warehouse, Cancellation cancellation) {
    this.versions = warehouse.versions();
    this.tables = warehouse.tables();
    this.cancellation = cancellation;
    this.workers = new ParallelSteps(warehouse.ioPool(), cancellation);
  }

  public static Outcome run(
      Warehouse warehouse, Duration retain, boolean dryRun, Cancellation cancellation) {
    Vacuum vacuum = new Vacuum(warehouse, cancellation);
    List<Listed> garbage =
        vacuum.findGarbage(warehouse.versions().expire(retain, dryRun, cancellation));
    if (!dryRun) {
      vacuum.delete(garbage);
    }
    return new Outcome(garbage.size(), garbage.stream().mapToLong(Listed::size).sum());
  }

  /**
   * Fails if a retained file cannot be read, since the files that it lists would look like garbage.
   * If a concurrent vacuum deleted it, starts again from that vacuum's horizon.
   */
  private List<Listed> findGarbage(Retention first) {
    for (Retention retention = first; ; retention = versions.retention(cancellation)) {
      try {
        return retention.horizon() == 0 ? List.of() : garbageUnder(retention);
      } catch (AnabranchException e) {
        boolean sweptByAnother =
            e.state() == SqlState.MISSING_FILE
                && versions.latestHorizon().number() > retention.horizon();
        if (!sweptByAnother) {
          throw e;
        }
      }
    }
  }

  private List<Listed> garbageUnder(Retention retention) {
    Set<String> retained = mark(retention);
    List<Listed> garbage = new ArrayList<>();
    List<Listed> foreign = new ArrayList<>();
    try (Stream<Listed> all = tables.files().list()) {
      all.forEach(
          file -> {
            cancellation.check();
            OptionalLong began = WarehouseFiles.beganOf(file.key());
            // A key index stays as long as its data file. It is derived, so it is never foreign.
            String owner = IndexFile.dataFileOf(file.key());
            if (!retained.contains(owner) && began.orElse(0) < retention.horizon()) {
              (began.isPresent() || !owner.equals(file.key()) ? garbage : foreign).add(file);
            }
          });
    }
    if (!foreign.isEmpty()) {
      // Another engine's file has no log number in its name, so it could belong to a write in
      // progress. It is deleted only if an expired commit used it.
      Set<String> expired = reachedByExpired(retention.horizon(), garbage);
      foreign.stream().filter(file -> expired.contains(file.key())).forEach(garbage::add);
    }
    return garbage;
  }

  /** Marks each retained table's current snapshot, and its older ones begun since the horizon. */
  private Set<String> mark(Retention retention) {
    ReachableFiles reachable = new ReachableFiles(tables.files());
    workers.forEach(
        TableStates.in(retention.commits(), versions, cancellation),
        entry -> {
          VersionedTable table = tables.load(entry);
          reachable.keys().add(MetadataPointer.pathOf(entry));
          table.statisticsFiles().forEach(file -> reachable.add(file.path()));
          table.partitionStatisticsFiles().forEach(file -> reachable.add(file.path()));
          for (Snapshot snapshot : table.snapshots()) {
            if (snapshot.equals(table.currentSnapshot())
                || WarehouseFiles.beganOf(snapshot) >= retention.horizon()) {
              reachable.add(table, snapshot);
            }
          }
        });
    return reachable.keys();
  }

  /** The files reachable from the metadata files in {@code garbage}, as far as they still exist. */
  private Set<String> reachedByExpired(long horizon, List<Listed> garbage) {
    Set<String> metadata =
        garbage.stream().map(Listed::key).filter(Vacuum::isMetadata).collect(toSet());
    long oldest =
        metadata.stream()
            .flatMapToLong(key -> WarehouseFiles.beganOf(key).stream())
            .min()
            .orElse(horizon);
    List<Commit> commits =
        versions
            .reflog()
            .takeWhile(change -> change.number() > oldest)
            .flatMap(change -> Stream.ofNullable(change.to()))
            .map(versions::commitOf)
            .sorted(Comparator.comparingLong(Commit::generation))
            .toList();
    ReachableFiles reachable = new ReachableFiles(tables.files());
    workers.forEach(
        TableStates.in(commits, versions, cancellation).stream()
            .filter(entry -> metadata.contains(MetadataPointer.pathOf(entry)))
            .toList(),
        entry ->
            ignoringMissingFiles(
                () -> {
                  VersionedTable table = tables.load(entry);
                  table
                      .snapshots()
                      .forEach(old -> ignoringMissingFiles(() -> reachable.add(table, old)));
                }));
    return reachable.keys();
  }

  private static void ignoringMissingFiles(Runnable read) {
    try {
      read.run();
    } catch (AnabranchException e) {
      if (e.state() != SqlState.MISSING_FILE) {
        throw e;
      }
    }
  }

  /**
   * Deletes data files, then manifests, manifest lists and metadata files. In that order, the next
   * vacuum can still find whatever an interrupted one left.
   */
  private void delete(List<Listed> garbage) {
    garbage.stream()
        .map(Listed::key)
        .collect(groupingBy(Vacuum::deletionOrder, TreeMap::new, toList()))
        .values()
        .forEach(level -> workers.forEach(level, tables.files()::delete));
  }

  private static int deletionOrder(String key) {
    if (key.endsWith(".avro")) {
      return key.contains("snap-") ? 2 : 1;
    }
    return isMetadata(key) ? 3 : 0;
  }

  private static boolean isMetadata(String key) {
    return key.endsWith(".metadata.json");
  }
}
