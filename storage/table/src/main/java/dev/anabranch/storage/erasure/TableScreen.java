package dev.anabranch.storage.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.erasure.RowVerdicts.Verdict;
import dev.anabranch.storage.erasure.TaintedHistory.Kind;
import dev.anabranch.storage.erasure.TaintedHistory.Step;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.maintenance.TablePurge;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.write.WriteResources;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.roaringbitmap.RoaringBitmap;

/** Decides which rows of one table's tainted states were erased in the target. */
final class TableScreen {
  private static final Set<TableChange.Kind> REMOVALS =
      Set.of(
          TableChange.Kind.CHANGE,
          TableChange.Kind.TRUNCATE,
          TableChange.Kind.OVERWRITE,
          TableChange.Kind.RESTORE);

  private final TaintedHistory history;
  private final Ends ends;
  private final List<Fingerprints> ours;
  private final List<Fingerprints> theirs;
  private final WriteResources resources;
  private final Map<List<Fingerprints>, RowVerdicts> verdicts = new HashMap<>();
  private final List<List<Fingerprints>> byDigest;

  /** What it reserves is returned with the memory of {@code resources}. */
  TableScreen(ErasedTable erased, TaintedHistory history, Ends ends, WriteResources resources) {
    this.history = history;
    this.ends = ends;
    this.resources = resources;
    this.theirs = ErasedTable.fingerprintsOf(history.ids(), ends.source());
    // The source keeps such rows out just as the target does.
    this.ours =
        erased.read(ends.target().store()).stream()
            .filter(one -> !one.isRepeatedBy(theirs))
            .toList();
    this.byDigest = List.copyOf(ours.stream().collect(groupingBy(Fingerprints::digest)).values());
  }

  TaintedHistory history() {
    return history;
  }

  private RowVerdicts verdictsOn(List<Fingerprints> alike) {
    return verdicts.computeIfAbsent(
        alike,
        first ->
            new RowVerdicts(
                history,
                ends,
                new SuspectRows(
                    alike,
                    theirs,
                    resources,
                    resources.memory().reservation("the rows that may have been erased"))));
  }

  /** Whether the source has run the same erasures, and they have left none of the rows. */
  boolean isErasedInSource() {
    if (!ours.stream().allMatch(one -> one.isAskedBy(theirs))) {
      return false;
    }
    for (List<Fingerprints> alike : byDigest) {
      for (Step step : history.steps()) {
        for (TableEntry entry : step.tables) {
          if (history.isTainted(entry)
              && !history.isHeld(entry)
              && history.isReadable(entry)
              && !verdictsOn(alike).isSpotless(step, entry)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  /** Why the erased rows of a state cannot be told from the others, and what the user can do. */
  Optional<String> doubtOn(Step step, TableEntry entry) {
    String source = ends.source().location();
    if (!TablePurge.canWrite(ends.source().tables().load(entry))) {
      return Optional.of(
          "It has a format of Iceberg that the driver does not write. Rebuild it in %s, with CREATE OR REPLACE TABLE ... AS SELECT."
              .formatted(source));
    }
    for (List<Fingerprints> alike : byDigest) {
      RowVerdicts rows = verdictsOn(alike);
      if (rows.isBlind(step, entry)
          && !alike.stream()
              .allMatch(one -> theirs.stream().anyMatch(later -> later.time() > one.time()))) {
        return Optional.of(
            "It lacks the columns by which those rows are known. Run an ERASE of them in %s, on the columns that it has."
                .formatted(source));
      }
      if (rows.of(step, ends.source().tables().load(entry)).containsValue(Verdict.UNKNOWN)) {
        return Optional.of(
            "A row has the key of an erased row, or the values that the ERASE tested, and its history does not show whether it is that row. If it is, run the ERASE in %s too, by the row's key if its values have changed. If it is not, delete it there in one commit, and insert it again in another."
                .formatted(source));
      }
    }
    if (ours.stream()
        .anyMatch(one -> !one.listed() && !one.isAskedBy(theirs) && missesRemovals(step, one))) {
      return Optional.of(
          "It may have rows that were deleted before that ERASE, which so never saw them. Run the same ERASE in %s, or first merge there the commits that deleted rows."
              .formatted(source));
    }
    return Optional.empty();
  }

  /** Whether it forks from a commit that the erasure could not read, and lacks later removals. */
  private boolean missesRemovals(Step step, Fingerprints erasure) {
    Predicate<Commit> isEarlier = commit -> Micros.of(commit.time()) < erasure.time();
    Map<Boolean, List<Commit>> roots =
        rootsOf(step).stream()
            .filter(root -> !root.tables.isEmpty())
            .collect(
                partitioningBy(
                    root -> root.kind == Kind.UNKNOWN && isEarlier.test(root.commit),
                    mapping(root -> root.commit, toList())));
    List<Commit> unread = requireNonNull(roots.get(true));
    List<Commit> read = requireNonNull(roots.get(false));
    History past = new History(ends.target().versions());
    // A merge with a later commit has brought that one's removals.
    if (unread.isEmpty() || (!read.isEmpty() && past.diverge(read, unread).rightOnly().isEmpty())) {
      return false;
    }
    return past.diverge(List.copyOf(ends.targetHeads()), unread).leftOnly().stream()
        .filter(isEarlier)
        .flatMap(commit -> commit.changes().stream())
        .anyMatch(
            change -> history.ids().contains(change.table()) && REMOVALS.contains(change.kind()));
  }

  private List<Step> rootsOf(Step step) {
    Set<Step> reached = new HashSet<>(Set.of(step));
    List<Step> all = history.steps();
    for (int at = all.size() - 1; at >= 0; at--) {
      if (reached.contains(all.get(at))) {
        reached.addAll(all.get(at).parents);
      }
    }
    return reached.stream().filter(one -> one.kind != Kind.DERIVED).toList();
  }

  /** The source's form of a state, and the rows to leave out. */
  TablePurge.Input purgeOf(Step step, TableEntry entry) {
    // A flush in the source would give the rows other places, so the table is loaded once.
    VersionedTable table = ends.source().tables().load(entry);
    Map<String, RoaringBitmap> erased = new HashMap<>();
    for (List<Fingerprints> alike : byDigest) {
      verdictsOn(alike)
          .of(step, table)
          .forEach(
              (found, verdict) -> {
                if (verdict == Verdict.ERASED) {
                  erased
                      .computeIfAbsent(found.file(), first -> new RoaringBitmap())
                      .add(found.position());
                }
              });
    }
    return new TablePurge.Input(table, erased);
  }
}
