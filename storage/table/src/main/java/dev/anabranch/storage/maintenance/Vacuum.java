package dev.anabranch.storage.maintenance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.flush.TailFlush;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.log.TailSweep;
import dev.anabranch.storage.maintenance.GarbageFinder.Garbage;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.ObjectStore.Listed;
import dev.anabranch.storage.object.StagedObject;
import dev.anabranch.storage.scan.key.IndexFile;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.Retention;
import dev.anabranch.storage.version.Sweep;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.WriteResources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Deletes the table files, and the rows in log records, that no retained commit uses: a
 * mark-and-sweep that takes no lock.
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
  /**
   * What was deleted, or would be.
   *
   * @param records the log records that rows were taken out of
   * @param branches those that had expired
   */
  public record Outcome(
      long files, long bytes, long records, long recordBytes, List<String> branches) {
    Outcome(long files, long bytes, long records, long recordBytes) {
      this(files, bytes, records, recordBytes, List.of());
    }

    Outcome plus(Outcome other) {
      return new Outcome(
          files + other.files,
          bytes + other.bytes,
          records + other.records,
          recordBytes + other.recordBytes);
    }

    Outcome dropping(List<String> expired) {
      return new Outcome(files, bytes, records, recordBytes, expired);
    }
  }

  private static final Outcome NOTHING = new Outcome(0, 0, 0, 0);

  private final Warehouse warehouse;
  private final VersionStore versions;
  private final Tables tables;
  private final WriteResources resources;
  private final Cancellation cancellation;
  private final ParallelSteps workers;

  /** An erasure keeps no past snapshot, whatever a table asks for. */
  private boolean erasing;

  public Vacuum(Warehouse warehouse, WriteResources resources, Cancellation cancellation) {
    this.warehouse = warehouse;
    this.versions = warehouse.versions();
    this.tables = warehouse.tables();
    this.resources = resources;
    this.cancellation = cancellation;
    this.workers = new ParallelSteps(warehouse.ioPool(), cancellation);
  }

  /** First flushes all heads if it can, since a tail still holds the rows that it has removed. */
  public Outcome run(Duration retain) {
    // The files of commits whose records are lost would look like garbage.
    warehouse.requireWholeLog();
    Predicate<String> predatesFlush = flushHeads(retain);
    List<String> dropped = new ArrayList<>();
    Supplier<Retention> expire =
        () -> {
          dropped.addAll(versions.dropExpired(cancellation));
          return versions.expire(retain, false, cancellation);
        };
    Outcome earlier = NOTHING;
    Retention retention;
    try {
      retention = withRoom(expire);
    } catch (AnabranchException e) {
      if (e.state() != SqlState.DISK_FULL) {
        throw e;
      }
      // The horizon that is already in the log allows deleting, with no write.
      Garbage garbage = findGarbage(versions.retention(cancellation), Map.of());
      try (Sweep unmarked = new Sweep(warehouse.arrivalLog(), garbage.horizon(), false)) {
        earlier = countOf(delete(garbage.files(), unmarked).files(), predatesFlush);
      }
      retention = onFullDisk(expire);
    }
    Outcome outcome = sweep(findGarbage(retention, Map.of()), predatesFlush);
    return earlier.plus(outcome).dropping(dropped);
  }

  private Outcome sweep(Garbage first, Predicate<String> reported) {
    Outcome outcome = NOTHING;
    for (Garbage garbage = first;
        ;
        garbage = findGarbage(versions.retention(cancellation), Map.of())) {
      try (Sweep sweep = new Sweep(warehouse.arrivalLog(), garbage.horizon(), true)) {
        Deleted deleted = delete(garbage.files(), sweep);
        outcome = outcome.plus(countOf(deleted.files(), reported));
        if (deleted.all()) {
          return outcome.plus(finish(garbage, sweep));
        }
      }
    }
  }

  private Outcome finish(Garbage garbage, Sweep sweep) {
    Outcome outcome = withRoom(() -> sweepLog(garbage, false));
    // Records that an erasure was emptying meanwhile may have been written back fuller.
    for (Garbage swept = garbage; warehouse.erasureLog().latest() > swept.horizon(); ) {
      swept = findGarbage(versions.retention(cancellation), Map.of());
      sweepLog(swept, false);
    }
    // Last, since they lead to the files that an interrupted vacuum has left.
    Set<String> flushes = garbage.flushes().keySet();
    if (!flushes.isEmpty()) {
      withRoom(() -> sweep.spared(cancellation))
          .ifPresent(
              spared ->
                  withRoom(
                      () ->
                          warehouse
                              .flushLog()
                              .drop(
                                  flushes.stream()
                                      .filter(key -> !spared.contains(key))
                                      .collect(toSet()),
                                  cancellation)));
    }
    sweep.deleteOldLists();
    warehouse.reserve().fill();
    return outcome;
  }

  /**
   * Deletes what an erasure's horizon has made garbage, and what killed writers have left half
   * done.
   *
   * @return the files of these tables that stay, since another engine may yet commit them
   */
  public List<String> sweepAfterErasure(Set<String> tableIds) {
    erasing = true;
    Garbage garbage = findGarbage(versions.retention(cancellation), Map.of());
    sweep(garbage, key -> true);
    warehouse.deleteDraftRecords(garbage.horizon());
    List<String> unknown = new ArrayList<>();
    for (String key : garbage.unknown()) {
      if (tableIds.stream().anyMatch(id -> key.startsWith(tables.io().keyPrefix() + id + "/"))) {
        if (StagedObject.isHidden(key)) {
          tables.files().delete(key);
        } else {
          unknown.add(key);
        }
      }
    }
    return unknown;
  }

  /** What {@link #run} would report. Nothing is written to the warehouse. */
  public Outcome dryRun(Duration retain) {
    warehouse.requireWholeLog();
    Retention retention = versions.expire(retain, true, cancellation);
    TableWorkspace scratch = tables.newScratchWorkspace(resources.settings());
    try {
      // Only a retention of zero puts the horizon past the vacuum's own flush.
      Garbage garbage = findGarbage(retention, retain.isZero() ? rehearseFlush(scratch) : Map.of());
      Instant now = Instant.now();
      Set<String> spared =
          new Sweep(warehouse.arrivalLog(), garbage.horizon(), false)
              .spared(cancellation)
              .orElse(Set.of());
      return countOf(garbage.files(), key -> !isSpared(key, spared))
          .plus(sweepLog(garbage, true))
          .dropping(
              versions.refs().stream().filter(ref -> ref.hasExpired(now)).map(Ref::name).toList());
    } finally {
      scratch.discard();
    }
  }

  private List<Commit> heads() {
    return versions.refs().stream().map(Ref::hash).distinct().map(versions::commitOf).toList();
  }

  /** Returns a test for the files that are not the flush's own, which the report leaves out. */
  private Predicate<String> flushHeads(Duration retain) {
    if (!tables.keepsTails()) {
      return key -> true;
    }
    Predicate<String> predates = key -> true;
    List<Commit> heads = heads();
    if (retain.isZero() && !unflushed(heads).isEmpty()) {
      try (Stream<Listed> all = tables.files().list()) {
        predates = all.map(Listed::key).collect(toSet())::contains;
      }
    }
    try {
      new TailFlush(warehouse, resources).flushAll(heads, null);
    } catch (AnabranchException e) {
      // The disk may be full, and a tail that stays is only marked as it was written.
      cancellation.check();
    }
    return predates;
  }

  private List<TableEntry> unflushed(List<Commit> heads) {
    return TableStates.in(heads, versions, cancellation).stream()
        .filter(entry -> TailFlush.isNeeded(entry, tables))
        .toList();
  }

  /** Each state that a flush would store, and its plain form in the scratch workspace. */
  private Map<TableEntry, TableEntry> rehearseFlush(TableWorkspace scratch) {
    TailFlush flush = new TailFlush(warehouse, resources);
    Map<TableEntry, TableEntry> plain = new HashMap<>();
    for (TableEntry entry : unflushed(heads())) {
      try {
        plain.put(entry, flush.write(entry, scratch));
      } catch (AnabranchException e) {
        cancellation.check();
      }
    }
    return plain;
  }

  /** Runs a step that writes. If the disk is full, gives up the reserve and runs it again. */
  private <T> T withRoom(Supplier<T> step) {
    try {
      return step.get();
    } catch (AnabranchException e) {
      if (e.state() == SqlState.DISK_FULL && warehouse.reserve().release()) {
        return step.get();
      }
      throw e;
    }
  }

  private Retention onFullDisk(Supplier<Retention> expire) {
    try {
      return expire.get();
    } catch (AnabranchException e) {
      throw e.state() == SqlState.DISK_FULL
          ? SqlState.DISK_FULL.error(
              e,
              "VACUUM CATALOG must write one log record before it deletes anything, and the disk of"
                  + " %s is full, with no reserve left. Free about 256 KB on it, outside the"
                  + " warehouse, and run it again.",
              warehouse.location())
          : e;
    }
  }

  private Garbage findGarbage(Retention retention, Map<TableEntry, TableEntry> replaced) {
    return new GarbageFinder(warehouse, erasing, cancellation).find(retention, replaced);
  }

  /** A record at or after the horizon stays whole, since a running writer may build on it. */
  private Outcome sweepLog(Garbage garbage, boolean dryRun) {
    TailSweep.Outcome swept =
        warehouse.emptyTails(garbage.horizon(), garbage.live().packed(), dryRun, cancellation);
    return new Outcome(0, 0, swept.records(), swept.bytes());
  }

  private static Outcome countOf(List<Listed> files, Predicate<String> reported) {
    List<Listed> some = files.stream().filter(file -> reported.test(file.key())).toList();
    return new Outcome(some.size(), some.stream().mapToLong(Listed::size).sum(), 0, 0);
  }

  /** {@code all} is false if it had to stop, since the rest may no longer be garbage. */
  private record Deleted(List<Listed> files, boolean all) {}

  /**
   * Deletes data files, then manifests, manifest lists and metadata files. In that order, the next
   * vacuum can still find whatever an interrupted one left.
   */
  private Deleted delete(List<Listed> garbage, Sweep sweep) {
    List<Listed> deleted = new ArrayList<>();
    for (List<Listed> level :
        garbage.stream()
            .collect(groupingBy(file -> deletionOrder(file.key()), TreeMap::new, toList()))
            .values()) {
      for (List<Listed> round : ParallelSteps.roundsOf(level)) {
        Set<String> spared = withRoom(() -> sweep.spared(cancellation)).orElse(null);
        if (spared == null) {
          return new Deleted(deleted, false);
        }
        List<Listed> dead = round.stream().filter(file -> !isSpared(file.key(), spared)).toList();
        workers.forEach(dead, file -> tables.files().delete(file.key()));
        deleted.addAll(dead);
      }
    }
    return new Deleted(deleted, true);
  }

  /** A file that is still arriving has a hidden name. */
  private static boolean isSpared(String key, Set<String> spared) {
    return !spared.isEmpty()
        && (spared.contains(IndexFile.dataFileOf(ExpiredFiles.ownerOf(key)))
            || StagedObject.isHidden(key));
  }

  private static int deletionOrder(String key) {
    if (key.endsWith(".avro")) {
      return key.contains("snap-") ? 2 : 1;
    }
    return GarbageFinder.isMetadata(key) ? 3 : 0;
  }
}
