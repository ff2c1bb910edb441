package dev.anabranch.storage.maintenance;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.scan.key.IndexFile;
import dev.anabranch.storage.version.ErasureLog;
import dev.anabranch.storage.version.OpenOverwrites;
import dev.anabranch.storage.version.Retention;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Compares what a warehouse holds with what its retained commits need. It changes nothing. */
final class GarbageFinder {
  /**
   * What one horizon has made garbage.
   *
   * @param flushes by their keys in the log
   * @param unknown the files that no commit names, and whose age cannot be told
   */
  record Garbage(
      long horizon,
      LiveSet live,
      List<Listed> files,
      Map<String, Flush> flushes,
      List<String> unknown) {}

  private final Warehouse warehouse;
  private final VersionStore versions;
  private final Tables tables;
  private final boolean erasing;
  private final Cancellation cancellation;
  private final ParallelSteps workers;

  /** With {@code erasing}, no past snapshot is kept, whatever a table asks for. */
  GarbageFinder(Warehouse warehouse, boolean erasing, Cancellation cancellation) {
    this.warehouse = warehouse;
    this.versions = warehouse.versions();
    this.tables = warehouse.tables();
    this.erasing = erasing;
    this.cancellation = cancellation;
    this.workers = new ParallelSteps(warehouse.ioPool(), cancellation);
  }

  /**
   * Fails if a retained file cannot be read, since the files that it lists would look like garbage.
   * If a concurrent vacuum deleted it, starts again from that vacuum's horizon.
   */
  Garbage find(Retention first, Map<TableEntry, TableEntry> replaced) {
    for (Retention retention = first; ; retention = versions.retention(cancellation)) {
      try {
        return garbageUnder(retention, replaced);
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

  private Garbage garbageUnder(Retention retention, Map<TableEntry, TableEntry> replaced) {
    long horizon = retention.horizon();
    LiveSet live = new LiveSet(tables, horizon, /* keepsAsked= */ !erasing);
    if (horizon == 0) {
      return new Garbage(horizon, live, List.of(), Map.of(), List.of());
    }
    workers.forEach(
        TableStates.in(retention.commits(), versions, cancellation),
        entry -> live.add(StoredForms.of(replaced.getOrDefault(entry, entry), tables, horizon)));
    ErasureLog erasures = warehouse.erasureLog();
    OpenOverwrites.among(retention.commits(), versions)
        .forEach(change -> erasures.predicateOf(change).ifPresent(live.packed()::add));
    Map<String, Flush> flushes = new HashMap<>();
    warehouse
        .flushLog()
        .startingWith(Flush.KEYS)
        .forEach((key, note) -> flushes.put(key, Flush.parse(note)));
    workers.forEach(List.copyOf(flushes.values()), live::addIfRecent);
    flushes
        .entrySet()
        .removeIf(one -> one.getValue().number() >= horizon || live.hasFlush(one.getKey()));
    return withDeadFiles(live, horizon, flushes);
  }

  private Garbage withDeadFiles(LiveSet live, long horizon, Map<String, Flush> deadFlushes) {
    List<Listed> garbage = new ArrayList<>();
    List<Listed> foreign = new ArrayList<>();
    List<Listed> recent = new ArrayList<>();
    try (Stream<Listed> all = tables.files().list()) {
      all.filter(file -> !live.hasFile(ExpiredFiles.ownerOf(file.key())))
          .forEach(
              file -> {
                cancellation.check();
                OptionalLong began = WarehouseFiles.beganOf(file.key());
                if (tables.files().isReceived(file.key())) {
                  garbage.add(file);
                } else if (began.orElse(0) >= horizon) {
                  recent.add(file);
                } else {
                  // A key index is derived, so it is never foreign.
                  boolean isIndex = !IndexFile.dataFileOf(file.key()).equals(file.key());
                  (began.isPresent() || isIndex ? garbage : foreign).add(file);
                }
              });
    }
    if (versions.hasReceived()) {
      // No writer here has seen a number that the log has not reached, so a copy sent such a file.
      long reached = warehouse.arrivalLog().log().latest().number();
      recent.stream()
          .filter(file -> WarehouseFiles.beganOf(file.key()).orElse(0) > reached)
          .forEach(garbage::add);
    }
    if (!foreign.isEmpty()) {
      Set<String> metadata =
          garbage.stream().map(Listed::key).filter(GarbageFinder::isMetadata).collect(toSet());
      Set<String> expired =
          ExpiredFiles.reachedFrom(metadata, deadFlushes.values(), warehouse, cancellation);
      foreign.stream()
          .filter(file -> expired.contains(ExpiredFiles.ownerOf(file.key())))
          .forEach(garbage::add);
      foreign.removeIf(file -> expired.contains(ExpiredFiles.ownerOf(file.key())));
    }
    return new Garbage(
        horizon, live, garbage, deadFlushes, foreign.stream().map(Listed::key).toList());
  }

  static boolean isMetadata(String key) {
    return key.endsWith(".metadata.json");
  }
}
