package dev.anabranch.database.erase;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.StoredPredicate;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.erasure.ErasedTable;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.maintenance.TablePurge;
import dev.anabranch.storage.maintenance.Vacuum;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.retry.CommitLoop;
import dev.anabranch.storage.retry.CommitOutcome;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.version.ErasureLog;
import dev.anabranch.storage.version.OpenOverwrites;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.roaringbitmap.RoaringBitmap;

/**
 * One run of {@code ERASE}. No commit changes, so hashes and merge bases stay as they are.
 *
 * <ol>
 *   <li>Find the rows in the table's version in each head and merge base.
 *   <li>Store those versions anew, without the rows. Nothing refers to the new files yet.
 *   <li>In one log record, point each version to its new files, and expire all other commits and
 *       all work under way. If a ref has moved, first catch up with it.
 *   <li>Sweep as a vacuum does. After a crash, the next erasure or vacuum does that.
 * </ol>
 */
public final class Erasure {
  /** After so many, the writers are held back. */
  private static final int UNAIDED_ATTEMPTS = 2;

  private static final Duration CLAIM_MARGIN = Duration.ofSeconds(1);

  private final Versioning.Erase syntax;
  private final VersionedTable named;
  private final Warehouse warehouse;
  private final MergeContext context;
  private final Cancellation cancellation;
  private final ErasureLog log;
  private final ErasureCondition condition;
  private final TableFamily family;
  private final Map<List<Object>, StoredVersion> opened = new HashMap<>();

  /** What an erasure of one moment's refs would do. */
  private record Findings(
      RetainedVersions versions, Map<Hash, TableChange> predicates, ErasureReport report) {}

  /** {@code named} is the table as {@code home} has it, in whose names the condition is written. */
  public Erasure(
      Versioning.Erase syntax,
      VersionedTable named,
      CatalogState home,
      Warehouse warehouse,
      MergeContext context) {
    this.syntax = syntax;
    this.named = named;
    this.warehouse = warehouse;
    this.context = context;
    this.cancellation = context.evaluation().cancellation();
    this.log = warehouse.erasureLog();
    this.condition = new ErasureCondition(syntax, named, context);
    this.family = new TableFamily(named.entry(), home);
  }

  public Result run() {
    // The files of commits whose records are lost would look like garbage.
    warehouse.requireWholeLog();
    open(named.entry(), true);
    LastingTexts texts = LastingTexts.of(context.versions(), family);
    Findings done = syntax.dryRun() ? find(log.scope(), texts) : new Attempts(texts).run();
    if (!syntax.dryRun()) {
      sweep()
          .forEach(
              key ->
                  done.report()
                      .left(
                          warehouse.location() + "/" + key,
                          null,
                          "Another engine's file that no commit has. Delete it, unless that engine is still writing"));
    }
    return done.report()
        .toResult(
            done.versions().all().stream().mapToLong(StoredVersion::erasedCount).max().orElse(0));
  }

  private StoredVersion open(TableEntry entry, boolean required) {
    Flush flush = context.tables().flushOf(entry);
    TableHandle stored = flush == null ? entry.handle() : new MetadataPointer(flush.path());
    return opened.computeIfAbsent(
        List.of(entry.id(), stored),
        first -> {
          StoredVersion version =
              new StoredVersion(context.tables().load(entry, flush), named, context);
          condition.apply(version, required);
          return version;
        });
  }

  private Findings find(ErasureLog.Scope scope, LastingTexts texts) {
    RetainedVersions versions =
        new RetainedVersions(scope, family, context.versions(), entry -> open(entry, false));
    KeyFollower.follow(versions, context);
    ReferringRows.refuse(versions, context);
    ErasureReport report = new ErasureReport(syntax.dryRun());
    report.addVersions(versions);

    Set<TableChange> changes =
        new HashSet<>(OpenOverwrites.among(versions.commits(), context.versions()));
    changes.addAll(texts.inlinePredicates().keySet());
    changes.removeIf(change -> !family.ids().contains(change.table()));
    Map<Hash, TableChange> predicates = new HashMap<>();
    new PredicateErasure(versions, condition.texts(), context)
        .replace(changes)
        .forEach(
            (change, clean) -> {
              StoredPredicate.nameIn(change).ifPresent(name -> predicates.put(name, clean));
              texts
                  .inlinePredicates()
                  .getOrDefault(change, Set.of())
                  .forEach(
                      commit ->
                          report.left(
                              "commit " + commit.abbreviated(),
                              null,
                              "A commit of format 1 holds its overwrite's predicate, which quotes a value that no remaining row has"));
            });
    if (!predicates.isEmpty()) {
      report.changed(
          "predicates",
          predicates.size(),
          "Ranges of overwrites that quoted a value which no remaining row has");
    }
    reportLasting(versions, texts, report);
    return new Findings(versions, predicates, report);
  }

  private void reportLasting(RetainedVersions versions, LastingTexts texts, ErasureReport report) {
    for (StoredVersion version : versions.all()) {
      texts.addLoads(version.table().entry(), version.table().loads());
      for (LiveFile live : version.source().files(Pruning.KEEP_ALL)) {
        String location = live.file().location();
        if (!context.tables().io().owns(location)) {
          RoaringBitmap erased = version.erased().get(location);
          if (erased != null) {
            report.left(
                location,
                null,
                "A registered table's file, outside the warehouse, that holds erased rows");
          } else if (!live.isWhole()) {
            report.left(
                location,
                null,
                "A registered table's file, outside the warehouse, whose deleted rows were not searched");
          }
        }
      }
    }
    texts
        .quoting(versions, condition.texts(), context)
        .forEach(
            place -> report.left(place, null, "It quotes an erased text, and is never deleted"));
    family
        .ids()
        .forEach(
            id ->
                texts
                    .cursorSourcesOf(id)
                    .forEach(
                        source ->
                            report.left(
                                "the loads from " + source,
                                null,
                                "Each load has recorded the highest value of its cursor, which may be an erased row's")));
    for (Remote remote : warehouse.remoteLog().all()) {
      report.left(
          "remote " + remote.name(), null, "It may still hold the rows. Run the ERASE there too");
    }
    if (!texts.pushers().isEmpty()) {
      report.left(
          "the warehouses that have pushed here",
          null,
          "They may still hold the rows. Run the ERASE there too. The pushes were by "
              + String.join(", ", texts.pushers()));
    }
    if (!context.settings().text(Property.SANDBOX).isEmpty()) {
      report.left(
          "the sandbox's source",
          null,
          "A sandbox never changes the warehouse that it was made from");
    }
  }

  private List<String> sweep() {
    try {
      context.flusher().awaitFlush();
      ErasedTable.sweep(warehouse);
      return new Vacuum(warehouse, WritePlans.resources(context), cancellation)
          .sweepAfterErasure(family.ids());
    } catch (AnabranchException e) {
      throw SqlState.OUTCOME_UNKNOWN.error(
          e,
          "The rows can no longer be read, but files that hold them may be left. Run the ERASE again. It stopped with %s: %s",
          e.state().code(),
          String.valueOf(e.getMessage()));
    }
  }

  /** The tries to publish, each of which does only the work that the last has not. */
  private final class Attempts {
    private final LastingTexts texts;
    private final TableWorkspace workspace = context.tables().newWorkspace();
    private final TablePurge purge = new TablePurge(workspace, WritePlans.resources(context));
    private final ErasureLog.Scope first = log.scope();
    private Duration last = Duration.ZERO;
    private final SortedSet<String> busy = new TreeSet<>();

    Attempts(LastingTexts texts) {
      this.texts = texts;
    }

    Findings run() {
      try {
        return CommitLoop.run(
            cancellation,
            number ->
                number <= UNAIDED_ATTEMPTS
                    ? attempt(number == 1 ? first : log.scope())
                    : log.undisturbed(
                        new TreeSet<>(busy),
                        last.multipliedBy(2).plus(CLAIM_MARGIN),
                        first.number(),
                        cancellation,
                        () -> attempt(log.scope())));
      } catch (RuntimeException | Error e) {
        if (!(e instanceof AnabranchException known && known.state() == SqlState.OUTCOME_UNKNOWN)) {
          workspace.discard();
        }
        throw e;
      }
    }

    private CommitOutcome<Findings> attempt(ErasureLog.Scope scope) {
      long start = System.nanoTime();
      Findings findings = find(scope, texts);
      RetainedVersions versions = findings.versions();
      List<StoredVersion> stored =
          versions.all().stream().filter(version -> TablePurge.canWrite(version.table())).toList();
      List<String> paths =
          purge.write(
              stored.stream()
                  .map(version -> new TablePurge.Input(version.table(), version.erased()))
                  .toList());
      Map<MetadataPointer, String> moved = new HashMap<>();
      List<Ref> refs = new ArrayList<>();
      for (Commit commit : versions.commits()) {
        versions
            .in(commit)
            .forEach(
                (entry, version) -> {
                  if (stored.contains(version)) {
                    moved.put((MetadataPointer) entry.handle(), paths.get(stored.indexOf(version)));
                  }
                });
        if (!versions.in(commit).isEmpty()) {
          refs.addAll(versions.refsAt(commit));
        }
      }
      ErasedTable note =
          ErasedTable.write(
              family.ids(),
              condition.fingerprintsOf(versions, family.firstId()),
              first.number(),
              warehouse);
      if (log.publish(
          scope,
          new ErasureLog.Outcome(
              first.number(),
              family.ids(),
              refs,
              state -> {
                Map<String, String> values = Flush.replacing(moved, state);
                values.put(ErasedTable.KEY, note.addTo(state));
                return values;
              },
              findings.predicates()),
          cancellation)) {
        return new CommitOutcome.Done<>(findings);
      }
      last = Duration.ofNanos(System.nanoTime() - start);
      context.versions().refs().stream()
          .filter(ref -> !scope.refs().contains(ref))
          .forEach(ref -> busy.add(ref.name()));
      return new CommitOutcome.Retry<>("a ref has moved during an erasure");
    }
  }
}
