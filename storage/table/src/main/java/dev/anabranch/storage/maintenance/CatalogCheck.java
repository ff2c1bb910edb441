package dev.anabranch.storage.maintenance;

import static java.util.stream.Collectors.joining;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.scan.manifest.Manifests;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.version.RefChange;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.jspecify.annotations.Nullable;

/**
 * {@code CHECK CATALOG}: reads every file of some commits, bypassing caches, and reports faults.
 */
public final class CatalogCheck {
  private static final int MAX_REPORTED = 10;

  /** What was read and found sound. */
  public record Outcome(long commits, long dataFiles, long bytes) {}

  /**
   * A file and the columns that were read of it. A check on a branch that dropped a column says
   * nothing of that column, so the file is read again for a branch that has it.
   */
  private record CheckedFile(String location, Set<Integer> fieldIds) {}

  private final Warehouse warehouse;
  private final ScanCache cache;
  private final MemoryBudget memory;
  private final Cancellation cancellation;
  private final Set<CheckedFile> done = ConcurrentHashMap.newKeySet();
  private final Map<String, Long> sizes = new ConcurrentHashMap<>();
  private final Map<String, AnabranchException> faults = new ConcurrentSkipListMap<>();

  private CatalogCheck(
      Warehouse warehouse, ScanCache cache, MemoryBudget memory, Cancellation cancellation) {
    this.warehouse = warehouse;
    this.cache = cache;
    this.memory = memory;
    this.cancellation = cancellation;
  }

  /**
   * Throws a {@code 58...} error that names the bad files, if there are any.
   *
   * @param only the one commit to check; null for the log and all retained commits
   */
  public static Outcome run(
      Warehouse warehouse, @Nullable Commit only, MemoryBudget memory, Cancellation cancellation) {
    while (true) {
      Warehouse uncached = warehouse.uncached();
      long horizon = uncached.versions().horizon().number();
      try (ScanCache cache = ScanCache.withoutColumns()) {
        return new CatalogCheck(uncached, cache, memory, cancellation).check(only);
      } catch (AnabranchException e) {
        // If a vacuum ran meanwhile, it may have deleted the missing file rightly: start again.
        if (!isFault(e) || uncached.versions().latestHorizon().number() == horizon) {
          throw e;
        }
      }
    }
  }

  private Outcome check(@Nullable Commit only) {
    VersionStore versions = warehouse.versions();
    List<Commit> commits;
    if (only == null) {
      collectFaults(warehouse::requireWholeLog);
      if (versions.keepsReflog()) {
        collectFaults(() -> versions.reflog().forEach(this::checkRecord));
      }
      commits = versions.retention(cancellation).commits();
    } else {
      versions.horizon().requireRetained(only);
      commits = List.of(versions.commitOf(only.hash()));
    }
    new ParallelSteps(warehouse.ioPool(), cancellation)
        .forEach(
            TableStates.in(commits, versions, cancellation),
            entry -> collectFaults(() -> checkForms(entry)));
    throwFaults();
    return new Outcome(
        commits.size(), sizes.size(), sizes.values().stream().mapToLong(Long::longValue).sum());
  }

  private void checkRecord(RefChange change) {
    cancellation.check();
    Hash commit = change.to();
    if (commit != null) {
      collectFaults(() -> warehouse.versions().commitOf(commit));
    }
  }

  private void checkForms(TableEntry entry) {
    Tables tables = warehouse.tables();
    StoredForms forms = StoredForms.of(entry, tables, warehouse.versions().horizon().number());
    if (forms.flush() != null) {
      collectFaults(() -> checkTable(tables.load(entry, forms.flush())));
    }
    if (forms.asWritten()) {
      collectFaults(() -> checkTable(tables.load(entry, null)));
    }
  }

  /** Reading a tail checks each of its nodes against its hash, and decodes all its rows. */
  private void checkTable(VersionedTable table) {
    collectFaults(table::loads);
    TableSource source =
        new TableSource(
            table.name(), table, table.contents(), table.schema(), table.columns(), cache);
    Manifests manifests = source.manifests();
    Set<Integer> ids = table.shape().fieldIds();
    for (ManifestFile manifest : manifests.ofData()) {
      if (done.add(new CheckedFile(manifest.path(), ids))) {
        collectFaults(
            () ->
                manifests.dataFiles(manifest).stream()
                    .filter(file -> done.add(new CheckedFile(file.location(), ids)))
                    .forEach(file -> collectFaults(() -> checkData(table, source, file))));
      }
    }
    Set<String> deletes = new HashSet<>();
    for (ManifestFile manifest : manifests.ofDeletes()) {
      collectFaults(
          () ->
              manifests.deleteFiles(manifest).stream()
                  .filter(file -> done.add(new CheckedFile(file.location(), Set.of())))
                  .filter(file -> collectFaults(() -> checkSize(table, file)))
                  .forEach(file -> deletes.add(file.location())));
    }
    if (!deletes.isEmpty()) {
      List<LiveFile> affected =
          source.files(Pruning.KEEP_ALL).stream()
              .filter(
                  live ->
                      live.deletes().stream().map(DeleteFile::location).anyMatch(deletes::contains))
              .toList();
      try (DeletedRows deleted = source.deletedRows(affected, memory)) {
        affected.forEach(live -> collectFaults(() -> deleted.of(live)));
      }
    }
  }

  private void checkSize(VersionedTable table, ContentFile<?> file) {
    long size = table.io().newInputFile(file.location()).getLength();
    if (size != file.fileSizeInBytes()) {
      throw StoreErrors.damaged(
          file.location(),
          "it has " + size + " bytes, and its manifest says " + file.fileSizeInBytes());
    }
    sizes.put(file.location(), size);
  }

  /** Decoding a page verifies its checksum. */
  private void checkData(VersionedTable table, TableSource source, DataFile file) {
    checkSize(table, file);
    List<Integer> columns = IntStream.range(0, table.columns().size()).boxed().toList();
    ScanRequest request =
        new ScanRequest(
            columns, Pruning.KEEP_ALL, Batch.MAX_ROWS, memory, cancellation, new ScanCounters());
    int[] everyRow = IntStream.range(0, Batch.MAX_ROWS).toArray();
    RowSource rows = source.only(List.of(new LiveFile(file, List.of())));
    try (Scan scan = rows.scan(request);
        Scan.Reader reader = scan.newReader()) {
      for (int morsel = 0; morsel < scan.morselCount(); morsel++) {
        reader.open(morsel);
        for (int count = reader.advance(); count > 0; count = reader.advance()) {
          cancellation.check();
          for (int column : columns) {
            reader.read(column, everyRow, count);
          }
        }
      }
    }
  }

  /** Runs the step, and records a missing or damaged file instead of failing. True if none was. */
  private boolean collectFaults(Runnable step) {
    try {
      step.run();
      return true;
    } catch (AnabranchException e) {
      if (!isFault(e)) {
        throw e;
      }
      faults.putIfAbsent(String.valueOf(e.getMessage()), e);
      return false;
    }
  }

  private static boolean isFault(AnabranchException e) {
    return e.state() == SqlState.MISSING_FILE || e.state() == SqlState.DAMAGED_FILE;
  }

  private void throwFaults() {
    if (faults.isEmpty()) {
      return;
    }
    AnabranchException first = faults.values().iterator().next();
    throw first
        .state()
        .error(
            first,
            "CHECK CATALOG found %d %s. %s%s",
            faults.size(),
            faults.size() == 1 ? "fault" : "faults",
            faults.keySet().stream().limit(MAX_REPORTED).collect(joining(" ")),
            faults.size() > MAX_REPORTED ? " There are more." : "");
  }
}
