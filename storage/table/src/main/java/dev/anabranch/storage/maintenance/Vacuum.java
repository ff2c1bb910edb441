package dev.anabranch.storage.maintenance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.OwnFiles;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.object.ObjectStore.Listed;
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
 * Deletes the table files that no retained commit reaches. The horizon is published first, and from
 * then on the log refuses whatever could name such a file. So the sweep needs no lock.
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

  /** A retained file that cannot be read may name others, so then nothing counts as garbage. */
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
            OptionalLong began = OwnFiles.beganOf(file.key());
            if (!retained.contains(file.key()) && began.orElse(0) < retention.horizon()) {
              (began.isPresent() ? garbage : foreign).add(file);
            }
          });
    }
    if (!foreign.isEmpty()) {
      // Nothing says when another engine began a file, so it may still be on its way to a commit.
      Set<String> expired = reachedByExpired(retention.horizon(), garbage);
      foreign.stream().filter(file -> expired.contains(file.key())).forEach(garbage::add);
    }
    return garbage;
  }

  /** Of the older snapshots that a metadata file lists, only those since the horizon are kept. */
  private Set<String> mark(Retention retention) {
    Reach reach = new Reach(tables.files());
    workers.forEach(
        TableStates.in(retention.commits(), versions, cancellation),
        entry -> {
          VersionedTable table = tables.load(entry);
          reach.keys().add(MetadataPointer.pathOf(entry));
          table.statisticsFiles().forEach(file -> reach.add(file.path()));
          table.partitionStatisticsFiles().forEach(file -> reach.add(file.path()));
          for (Snapshot snapshot : table.snapshots()) {
            if (snapshot.equals(table.currentSnapshot())
                || OwnFiles.beganOf(snapshot) >= retention.horizon()) {
              reach.add(table, snapshot);
            }
          }
        });
    return reach.keys();
  }

  /** What the commits reach whose metadata files are about to go, as far as it is still there. */
  private Set<String> reachedByExpired(long horizon, List<Listed> garbage) {
    Set<String> metadata =
        garbage.stream().map(Listed::key).filter(Vacuum::isMetadata).collect(toSet());
    long oldest =
        metadata.stream()
            .flatMapToLong(key -> OwnFiles.beganOf(key).stream())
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
    Reach reach = new Reach(tables.files());
    workers.forEach(
        TableStates.in(commits, versions, cancellation).stream()
            .filter(entry -> metadata.contains(MetadataPointer.pathOf(entry)))
            .toList(),
        entry ->
            unlessSwept(
                () -> {
                  VersionedTable table = tables.load(entry);
                  table.snapshots().forEach(old -> unlessSwept(() -> reach.add(table, old)));
                }));
    return reach.keys();
  }

  private static void unlessSwept(Runnable read) {
    try {
      read.run();
    } catch (AnabranchException e) {
      if (e.state() != SqlState.MISSING_FILE) {
        throw e;
      }
    }
  }

  /** Files go before those that name them, so a vacuum that is cut short loses track of none. */
  private void delete(List<Listed> garbage) {
    garbage.stream()
        .map(Listed::key)
        .collect(groupingBy(Vacuum::levelOf, TreeMap::new, toList()))
        .values()
        .forEach(level -> workers.forEach(level, tables.files()::delete));
  }

  private static int levelOf(String key) {
    if (key.endsWith(".avro")) {
      return key.contains("snap-") ? 2 : 1;
    }
    return isMetadata(key) ? 3 : 0;
  }

  private static boolean isMetadata(String key) {
    return key.endsWith(".metadata.json");
  }
}
