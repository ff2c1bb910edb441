package dev.anabranch.storage.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.erasure.SuspectRows.Found;
import dev.anabranch.storage.erasure.SuspectRows.Row;
import dev.anabranch.storage.erasure.TaintedHistory.Kind;
import dev.anabranch.storage.erasure.TaintedHistory.Step;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tells the versions of an erased row from new rows with its key, by following each through the
 * source's commits.
 *
 * <pre>
 *  (1, ann) --- (1, anne) --- no row 1 --- (1, bob)      (1, ann) --- vacuumed --- (1, bob)
 *   erased       erased                     new           erased                    unknown
 * </pre>
 */
final class RowVerdicts {
  /** What a row is. */
  enum Verdict {
    NEW,
    ERASED,
    UNKNOWN
  }

  /**
   * What a commit had.
   *
   * @param hidden null unless it may have had other versions of erased rows, which cannot be read.
   *     Then it holds the keys for which it is known that it had none.
   * @param informed whether it descends from a state that was written after the erasure
   */
  private record Known(Map<Row, Verdict> rows, @Nullable Set<Long> hidden, boolean informed) {
    boolean hides(Row row) {
      return hidden != null && !hidden.contains(row.key());
    }

    boolean isSuspect() {
      return hidden != null || rows.values().stream().anyMatch(verdict -> verdict != Verdict.NEW);
    }

    /** The same, after changes that cannot be seen. */
    Known obscured() {
      Set<Long> safe = new HashSet<>();
      rows.forEach(
          (row, verdict) -> {
            if (verdict == Verdict.NEW && row.key() != null && !hides(row)) {
              safe.add(row.key());
            }
          });
      rows.forEach(
          (row, verdict) -> {
            if (verdict != Verdict.NEW) {
              safe.remove(row.key());
            }
          });
      return new Known(rows, safe, informed);
    }

    /** A row that either has as a new one is new. */
    Known and(Known other) {
      Map<Row, Verdict> both = new HashMap<>(rows);
      other.rows.forEach(
          (row, verdict) ->
              both.merge(row, verdict, BinaryOperator.minBy(Comparator.naturalOrder())));
      Set<Long> safe =
          hidden == null
              ? other.hidden
              : other.hidden == null
                  ? hidden
                  : hidden.stream().filter(other.hidden::contains).collect(toSet());
      return new Known(both, safe, informed || other.informed);
    }
  }

  private static final Known NOTHING = new Known(Map.of(), null, false);

  private final TaintedHistory history;
  private final Ends ends;
  private final SuspectRows suspects;
  private final Map<Step, Known> known = new HashMap<>();
  private final Set<Row> erasedSoFar = new HashSet<>();
  private @Nullable Set<Row> inOurHeads;

  RowVerdicts(TaintedHistory history, Ends ends, SuspectRows suspects) {
    this.history = history;
    this.ends = ends;
    this.suspects = suspects;
    addDeletedRows();
  }

  /**
   * A row that the target had deleted before it erased it is known only by its mark. Its key is
   * taken from the commits that had expired by then, unless the target still has that key.
   */
  private void addDeletedRows() {
    Map<Long, Fingerprints> keys = new HashMap<>();
    for (Step step : history.steps()) {
      if (step.kind == Kind.UNKNOWN && suspects.isKeyed() && isReadable(step)) {
        for (Row row : rowsOf(step, ends.source())) {
          if (row.key() != null && !suspects.hasErasedKey(row) && predates(step, row)) {
            keys.put(row.key(), requireNonNull(row.erasure()));
          }
        }
      }
    }
    if (!keys.isEmpty()) {
      suspects.watch(keys.keySet());
      ourRows().forEach(row -> keys.remove(row.key()));
      suspects.addKeys(keys);
      inOurHeads = null;
    }
  }

  private static boolean predates(Step step, Row row) {
    Fingerprints erasure = row.erasure();
    return erasure != null && Micros.of(step.commit.time()) <= erasure.time();
  }

  /** The suspect rows in the source's form of one of the commit's tables, which it can read. */
  Map<Found, Verdict> of(Step step, VersionedTable table) {
    Map<Found, Verdict> verdicts = new HashMap<>();
    for (Found found : suspects.in(table)) {
      verdicts.put(
          found,
          knownOf(step)
              .rows()
              .getOrDefault(found.row(), isCleared(found.row()) ? Verdict.NEW : Verdict.UNKNOWN));
    }
    return verdicts;
  }

  /** Whether the table may have erased rows, and lacks the columns by which they are known. */
  boolean isBlind(Step step, TableEntry entry) {
    return !suspects.canSearch(ends.source().tables().load(entry)) && knownOf(step).isSuspect();
  }

  /** Whether all suspect rows in the source's files of the table are new, deleted ones too. */
  boolean isSpotless(Step step, TableEntry entry) {
    return suspects.storedIn(ends.source().tables().load(entry)).stream()
        .map(Found::row)
        .allMatch(row -> isCleared(row) || knownOf(step).rows().get(row) == Verdict.NEW);
  }

  private Known knownOf(Step wanted) {
    if (known.isEmpty()) {
      history.steps().stream()
          .filter(step -> step.tainted)
          .forEach(step -> known.put(step, follow(step)));
    }
    return recall(wanted);
  }

  private Known recall(Step step) {
    return known.computeIfAbsent(step, this::ofClean);
  }

  private Known ofClean(Step step) {
    boolean held = step.tables.stream().allMatch(history::isHeld);
    return held || isReadable(step)
        ? new Known(
            allNew(rowsOf(step, held ? ends.target() : ends.source())),
            null,
            !step.tables.isEmpty())
        : new Known(Map.of(), Set.of(), true);
  }

  private static Map<Row, Verdict> allNew(Set<Row> rows) {
    return rows.stream().collect(toMap(row -> row, row -> Verdict.NEW));
  }

  private Known follow(Step step) {
    Cancellation.current().check();
    Known result =
        step.parents.stream()
            .filter(parent -> !step.tables.isEmpty() && parent.handles().equals(step.handles()))
            .findFirst()
            .map(this::recall)
            .orElseGet(
                () ->
                    step.kind == Kind.DERIVED
                        ? ofDerived(step)
                        : step.kind == Kind.HELD ? ofHeld(step) : ofExpired(step));
    result
        .rows()
        .forEach(
            (row, verdict) -> {
              if (verdict == Verdict.ERASED) {
                erasedSoFar.add(row);
              }
            });
    return result;
  }

  /** What the source reads there, and the target does not, was erased. */
  private Known ofHeld(Step step) {
    Map<Row, Verdict> rows = allNew(rowsOf(step, ends.target()));
    if (!isReadable(step)) {
      return new Known(rows, null, false).obscured();
    }
    rowsOf(step, ends.source())
        .forEach(row -> rows.putIfAbsent(row, isCleared(row) ? Verdict.NEW : Verdict.ERASED));
    return searched(step, new Known(rows, null, false));
  }

  private Known ofExpired(Step step) {
    if (!isReadable(step)) {
      return NOTHING.obscured();
    }
    Map<Row, Verdict> rows = new HashMap<>();
    for (Row row : rowsOf(step, ends.source())) {
      boolean isOther = suspects.isKeyed() && row.key() != null && !suspects.hasErasedKey(row);
      rows.put(
          row,
          isCleared(row) || isOther || ourRows().contains(row)
              ? Verdict.NEW
              : row.exact() || predates(step, row) ? Verdict.ERASED : Verdict.UNKNOWN);
    }
    return searched(step, new Known(rows, null, false));
  }

  private Known searched(Step step, Known rows) {
    return canSearch(step) ? rows : rows.obscured();
  }

  private Known ofDerived(Step step) {
    Known before =
        step.parents.stream().map(parent -> asSeenBy(step, parent)).reduce(NOTHING, Known::and);
    if (!isReadable(step)) {
      return before.isSuspect() || step.replays ? before.obscured() : before;
    }
    Set<Row> now = rowsOf(step, ends.source());
    boolean isCopy = step.tables.size() > 1;
    Map<Long, Set<Verdict>> byKey = new HashMap<>();
    Map<Long, Set<Verdict>> byMark = new HashMap<>();
    before
        .rows()
        .forEach(
            (row, verdict) -> {
              byKey.computeIfAbsent(row.key(), first -> new HashSet<>()).add(verdict);
              if (isCopy || !now.contains(row)) {
                byMark.computeIfAbsent(row.mark(), first -> new HashSet<>()).add(verdict);
              }
            });
    byKey.remove(null);
    byMark.remove(null);
    Map<Row, Verdict> rows = new HashMap<>();
    for (Row row : now) {
      Verdict same = before.rows().get(row);
      Set<Verdict> earlier =
          byKey.getOrDefault(row.key(), byMark.getOrDefault(row.mark(), Set.of()));
      rows.put(
          row,
          isCleared(row)
              ? Verdict.NEW
              : same != null ? same : ofChanged(row, earlier, before, step));
    }
    Known after = new Known(rows, null, before.informed());
    return before.isSuspect() || step.replays ? searched(step, after) : after;
  }

  /** {@code earlier} has the verdicts on the rows that it may be a later version of. */
  private Verdict ofChanged(Row row, Set<Verdict> earlier, Known before, Step step) {
    boolean hidden = before.hides(row) || step.replays;
    if (!hidden && earlier.size() == 1 && !earlier.contains(Verdict.UNKNOWN)) {
      return earlier.iterator().next();
    }
    boolean isErased = row.exact() || erasedSoFar.contains(row);
    if (!hidden && earlier.isEmpty() && (before.informed() || !isErased)) {
      return Verdict.NEW;
    }
    // It was loaded or rolled back again, it came from a merge of both kinds, or its past is lost.
    if (ourRows().contains(row)) {
      return Verdict.NEW;
    }
    return isErased && !earlier.contains(Verdict.NEW) ? Verdict.ERASED : Verdict.UNKNOWN;
  }

  /** What the parent had, in the form on which the commit was written. */
  private Known asSeenBy(Step step, Step parent) {
    if (!parent.tainted) {
      return recall(parent);
    }
    if (history.buildsOnOurs(step, parent)) {
      return ofClean(parent);
    }
    // A form that another warehouse has purged may have come later than the commit.
    boolean mayLackRows =
        isReadable(parent)
            && parent.tables.stream()
                .flatMap(entry -> Ends.purgeOf(entry, ends.source()).stream())
                .anyMatch(note -> !Ends.wrote(ends.source(), note.path()))
            && !history.buildsOn(step, parent, ends.source());
    return mayLackRows ? recall(parent).obscured() : recall(parent);
  }

  private static boolean isCleared(Row row) {
    return row.accepted() || row.erasure() == null;
  }

  private boolean isReadable(Step step) {
    return step.tables.stream().allMatch(history::isReadable);
  }

  private boolean canSearch(Step step) {
    return step.tables.stream().map(ends.source().tables()::load).allMatch(suspects::canSearch);
  }

  private Set<Row> rowsOf(Step step, Warehouse holder) {
    return rowsOf(step.tables, holder);
  }

  private Set<Row> rowsOf(Collection<TableEntry> tables, Warehouse holder) {
    return tables.stream()
        .flatMap(entry -> suspects.in(holder.tables().load(entry)).stream())
        .map(Found::row)
        .collect(toSet());
  }

  /** The target has these already, so they bring no erased value. */
  private Set<Row> ourRows() {
    if (inOurHeads == null) {
      inOurHeads =
          rowsOf(
              ends.targetHeads().stream()
                  .flatMap(head -> ends.stateOf(head.hash()).entries(TableEntry.class).stream())
                  .filter(entry -> history.ids().contains(entry.id()))
                  .collect(toSet()),
              ends.target());
    }
    return inOurHeads;
  }
}
