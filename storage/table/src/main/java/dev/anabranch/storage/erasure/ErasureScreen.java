package dev.anabranch.storage.erasure;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.erasure.TaintedHistory.Step;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Flush;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.maintenance.TablePurge;
import dev.anabranch.storage.maintenance.TableStates;
import dev.anabranch.storage.maintenance.Vacuum;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.version.MergeBases;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What the target's erasures ask of one transfer. A {@linkplain TaintedHistory tainted} state is
 * never copied. If a head or a merge base has it, it is stored anew without the erased rows, as an
 * erasure would have done. Other commits that have it arrive without their data.
 */
public final class ErasureScreen {
  private final Ends ends;
  private final Screening screening;
  private final List<TaintedHistory> histories = new ArrayList<>();
  private final List<TableScreen> screens = new ArrayList<>();
  private final Set<TableEntry> held = new HashSet<>();
  private final Map<TableHandle, TablePurge.Input> purges = new LinkedHashMap<>();
  private final Set<TableHandle> settled = new HashSet<>();
  private final List<ErasedTable> inherited = new ArrayList<>();
  private final boolean startsTarget;
  private @Nullable Set<TableHandle> retainedStates;

  /**
   * Fails if a head cannot be screened.
   *
   * @param arriving the commits that the target lacks, or cannot read
   */
  public ErasureScreen(Ends ends, List<Commit> arriving, Set<Hash> heads, Screening screening) {
    this.ends = ends;
    this.screening = screening;
    List<ErasedTable> erased = ErasedTable.in(ends.target());
    this.startsTarget =
        erased.isEmpty()
            && !ErasedTable.in(ends.source()).isEmpty()
            && ends.targetHeads().stream().allMatch(head -> head.parents().isEmpty())
            && retainedStates().isEmpty();
    try (MemoryBudget memory = screening.resources().memory().child()) {
      WriteResources resources =
          new WriteResources(
              screening.resources().cache(), memory, screening.resources().settings());
      for (ErasedTable table : arriving.isEmpty() ? List.<ErasedTable>of() : erased) {
        TaintedHistory history = new TaintedHistory(table, ends, arriving);
        histories.add(history);
        if (history.steps().stream().anyMatch(step -> step.touchesTaint)) {
          TableScreen screen = new TableScreen(table, history, ends, resources);
          if (!screen.isErasedInSource()) {
            screens.add(screen);
          }
        }
      }
      if (!screens.isEmpty()) {
        decide(arriving, heads);
      }
    }
  }

  private void decide(List<Commit> arriving, Set<Hash> heads) {
    for (TableScreen screen : screens) {
      screen
          .history()
          .steps()
          .forEach(
              step ->
                  step.tables.stream()
                      .filter(
                          entry ->
                              screen.history().isTainted(entry) && screen.history().isHeld(entry))
                      .forEach(this::hold));
    }
    Set<Commit> tips = new HashSet<>(ends.targetHeads());
    heads.forEach(head -> tips.add(ends.commitOf(head)));
    Set<Commit> wanted =
        arriving.stream().allMatch(this::admits)
            ? Set.of()
            : MergeBases.among(tips, ends::commitOf, Cancellation.current());
    for (Commit commit : arriving) {
      if (wanted.contains(commit)) {
        screens.forEach(
            screen ->
                decide(
                    screen, screen.history().stepOf(commit.hash()), heads.contains(commit.hash())));
      }
    }
    arriving.stream()
        .filter(commit -> heads.contains(commit.hash()) && admits(commit))
        .forEach(this::checkForeignKeys);
  }

  private void hold(TableEntry entry) {
    held.add(entry);
    settled.add(entry.handle());
  }

  private void decide(TableScreen screen, Step step, boolean isHead) {
    for (TableEntry entry : step.tables) {
      if (!screen.history().isTainted(entry) || settled.contains(entry.handle())) {
        continue;
      }
      if (isInTarget(entry)) {
        hold(entry);
        continue;
      }
      Optional<String> doubt =
          screen.history().isReadable(entry)
              ? screen.doubtOn(step, entry)
              : Optional.of(
                  "It reads files outside that warehouse, so it cannot travel. Copy its rows in there first, with CREATE OR REPLACE TABLE ... AS SELECT.");
      if (doubt.isEmpty()) {
        purges.put(entry.handle(), screen.purgeOf(step, entry));
        settled.add(entry.handle());
      } else if (isHead) {
        throw SqlState.NOT_PERMITTED.error(
            "The table %s on %s may bring back rows that were erased in %s. No ref was changed. %s",
            entry.displayName(), placeOf(step.commit), ends.target().location(), doubt.get());
      }
    }
  }

  /** A state that the target reads keeps its files, which open transactions may be using. */
  private boolean isInTarget(TableEntry entry) {
    Warehouse target = ends.target();
    return (target.tables().flushOf(entry) != null
            || (ends.isConfined().test(entry)
                && target.store().size(MetadataPointer.pathOf(entry)).isPresent()))
        && retainedStates().contains(entry.handle());
  }

  private Set<TableHandle> retainedStates() {
    if (retainedStates == null) {
      VersionStore versions = ends.target().versions();
      Cancellation cancellation = Cancellation.current();
      retainedStates =
          TableStates.in(versions.retention(cancellation).commits(), versions, cancellation)
              .stream()
              .map(TableEntry::handle)
              .collect(toSet());
    }
    return retainedStates;
  }

  private String placeOf(Commit commit) {
    return ends.source().versions().refs().stream()
            .filter(ref -> ref.hash().equals(commit.hash()))
            .min(Comparator.comparing(Ref::type))
            .map(ref -> "the %s '%s'".formatted(ref.type().noun(), ref.name()))
            .orElse("commit " + commit.hash().abbreviated())
        + " of "
        + ends.source().location();
  }

  private void checkForeignKeys(Commit head) {
    CatalogState state = ends.stateOf(head.hash());
    Map<TableEntry, Supplier<TablePurge.Input>> tainted = new HashMap<>();
    for (TableScreen screen : screens) {
      Step step = screen.history().stepOf(head.hash());
      step.tables.stream()
          .filter(entry -> screen.history().isTainted(entry) && screen.history().isReadable(entry))
          .forEach(entry -> tainted.put(entry, () -> screen.purgeOf(step, entry)));
    }
    for (TableEntry parent : tainted.keySet()) {
      List<TableEntry> children = state.referringTo(parent);
      boolean isNew =
          purges.containsKey(parent.handle())
              ? !children.isEmpty()
              : children.stream().anyMatch(child -> !isInBase(child)) && !isAlike(parent);
      // The transfer refuses a table with outside files.
      if (isNew && children.stream().allMatch(ends.isConfined())) {
        screening
            .brokenKey(
                parent,
                state,
                entry ->
                    tainted
                        .getOrDefault(
                            entry,
                            () ->
                                new TablePurge.Input(ends.source().tables().load(entry), Map.of()))
                        .get())
            .ifPresent(
                key -> {
                  throw SqlState.FOREIGN_KEY_VIOLATION.error(
                      "On %s, %s, and those were erased in %s. No ref was changed. ERASE or change the referring rows in the former first.",
                      placeOf(head), key, ends.target().location());
                });
      }
    }
  }

  private boolean isInBase(TableEntry entry) {
    return screens.get(0).history().steps().stream()
        .filter(step -> step.kind == TaintedHistory.Kind.HELD)
        .anyMatch(
            step -> ends.stateOf(step.commit.hash()).sameTable(entry).equals(Optional.of(entry)));
  }

  /** Whether both warehouses read the state from the same files. */
  private boolean isAlike(TableEntry entry) {
    return Ends.purgeOf(entry, ends.source())
        .map(Flush::path)
        .equals(Ends.purgeOf(entry, ends.target()).map(Flush::path));
  }

  private Stream<Step> stepsOf(Commit commit) {
    return screens.stream().map(screen -> screen.history().stepOf(commit.hash()));
  }

  /** Whether the commit may arrive with its data. */
  public boolean admits(Commit commit) {
    return screens.stream()
        .map(TableScreen::history)
        .allMatch(
            history ->
                history.stepOf(commit.hash()).tables.stream()
                    .allMatch(
                        entry -> !history.isTainted(entry) || settled.contains(entry.handle())));
  }

  /** Whether the states that it went through may arrive too. */
  public boolean admitsWrites(Commit commit) {
    return stepsOf(commit)
        .allMatch(
            step ->
                !(step.touchesTaint || step.tainted)
                    || (!step.parents.isEmpty() && step.tables.equals(step.parents.get(0).tables)));
  }

  /** Whether the predicate of one of its changes may arrive. */
  public boolean admits(Commit commit, TableChange change) {
    return screens.stream()
        .map(TableScreen::history)
        .noneMatch(
            history -> {
              Step step = history.stepOf(commit.hash());
              return history.ids().contains(change.table()) && (step.touchesTaint || step.tainted);
            });
  }

  /** The tainted states that the target has already, in its own form. */
  public Set<TableEntry> held() {
    return held;
  }

  /** The states that {@link #write} stores anew. */
  public List<TableEntry> purged() {
    return purges.values().stream().map(input -> input.table().entry()).toList();
  }

  public boolean purges(TableEntry entry) {
    return purges.containsKey(entry.handle());
  }

  /** The most rows that one of those states loses. */
  public long erasedCount() {
    return purges.values().stream()
        .mapToLong(
            input ->
                input.erased().values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum())
        .max()
        .orElse(0);
  }

  /** The source's data files that those states go on using, as they hold nothing else. */
  public Collection<DataFile> reusedFiles() {
    return newPurge().reusedBy(List.copyOf(purges.values()));
  }

  private TablePurge newPurge() {
    return new TablePurge(ends.target().tables().newWorkspace(), screening.resources());
  }

  /**
   * Writes to the target, once the transfer is announced and its files are there. Returns the new
   * metadata file of each of the {@link #purged} states.
   */
  public List<String> write(long began) {
    if (startsTarget) {
      // It gets only what the source's erasures have left, so they are as good as its own.
      for (ErasedTable table : ErasedTable.in(ends.source())) {
        inherited.add(
            ErasedTable.write(
                table.ids(), table.read(ends.source().store()), began, ends.target()));
      }
    }
    return purges.isEmpty() ? List.of() : newPurge().write(List.copyOf(purges.values()));
  }

  /** The log's values for the record after {@code state}: the ids that the tables have gained. */
  public Map<String, String> values(LogState state) {
    List<ErasedTable> all = new ArrayList<>(ErasedTable.in(state));
    if (all.isEmpty()) {
      all.addAll(inherited);
    }
    histories.forEach(
        history ->
            all.replaceAll(
                table -> table.isAmong(history.ids()) ? table.withIds(history.ids()) : table));
    return all.isEmpty() ? Map.of() : Map.of(ErasedTable.KEY, ErasedTable.valueOf(all));
  }

  /**
   * Call it when a transfer has failed. If an erasure has overtaken it, it may have copied erased
   * rows after that erasure's sweep.
   *
   * @param before the target's erasures when the transfer began
   */
  public static void sweepIfOvertaken(
      List<ErasedTable> before, Warehouse target, Screening screening) {
    try {
      Cancellation.NEVER.during(
          () -> {
            target.versions().latestHorizon();
            Set<String> files = before.stream().map(ErasedTable::file).collect(toSet());
            Set<String> ids =
                ErasedTable.in(target).stream()
                    .filter(table -> !files.contains(table.file()))
                    .flatMap(table -> table.ids().stream())
                    .collect(toSet());
            return ids.isEmpty()
                ? List.of()
                : new Vacuum(target, screening.resources(), Cancellation.NEVER)
                    .sweepAfterErasure(ids);
          });
    } catch (AnabranchException ignored) {
      // The transfer has its own failure to report. The next vacuum deletes the files.
    }
  }
}
