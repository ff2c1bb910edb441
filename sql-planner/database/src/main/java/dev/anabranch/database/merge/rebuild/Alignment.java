package dev.anabranch.database.merge.rebuild;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.Restarts;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.database.merge.side.SideHistory;
import dev.anabranch.database.merge.table.ColumnHistory;
import dev.anabranch.database.merge.table.MergeHistory;
import dev.anabranch.database.merge.table.MergeQueries;
import dev.anabranch.database.merge.table.RowHistory;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.write.TableWrite;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Makes three versions of one table out of tables with different ids, so that the usual rules merge
 * them. One side's table survives: the target's, unless only the source rebuilt it. Each version
 * with another id is copied to temporary files, under the survivor's field ids.
 *
 * <pre>
 * base    A (1: id, 2: total)    copied as B (2: id, 1: total)
 * ours    A (1: id, 2: total)    likewise
 * theirs  B (1: total, 2: id)    survives, and takes our edits
 * </pre>
 */
final class Alignment {
  private final SideHistories histories;
  private final MergeContext context;
  private final TableWorkspace scratch;
  private final boolean sourceSurvives;
  private final @Nullable VersionedTable base;
  private final VersionedTable survivor;
  private final VersionedTable other;
  private final FieldNumbers numbers;
  private final TableVersions versions;

  /** {@code workspace} gives out any new field ids, and {@code scratch} holds the copies. */
  Alignment(
      ThreeWay<TableEntry> entries,
      SideHistories histories,
      TableWorkspace workspace,
      TableWorkspace scratch,
      MergeContext context) {
    this.histories = histories;
    this.context = context;
    this.scratch = scratch;
    TableEntry ours = requireNonNull(entries.ours());
    TableEntry theirs = requireNonNull(entries.theirs());
    this.sourceSurvives = entries.base() != null && entries.base().id().equals(ours.id());
    this.base = entries.base() == null ? null : context.tables().load(entries.base());
    this.survivor = workspace.load(sourceSurvives ? theirs : ours);
    this.other = context.tables().load(sourceSurvives ? ours : theirs);
    this.numbers = new FieldNumbers(other);
    VersionedTable start = base == null ? commonStart() : copyOfBase(base);
    VersionedTable rest = sameId(other, survivor) ? other : copyOfOther(start);
    this.versions = new TableVersions(start, survivor, rest);
  }

  boolean sourceSurvives() {
    return sourceSurvives;
  }

  /** The survivor is "ours" here. */
  TableVersions versions() {
    return versions;
  }

  private static boolean sameId(VersionedTable one, VersionedTable another) {
    return one.entry().id().equals(another.entry().id());
  }

  private VersionedTable copyOfBase(VersionedTable original) {
    FieldNumbers ofBase = new FieldNumbers(original).pairing(survivor);
    if (sameId(other, survivor)) {
      ofBase.pairing(other);
    }
    TableShape shape =
        ofBase.translate(survivor, sameId(other, survivor) ? other.shape().fieldIds() : Set.of());
    if (sameId(other, original)) {
      numbers.following(ofBase);
    }
    return copy(original, shape);
  }

  /** For a table that both sides created: no rows, and the definition that they first agreed on. */
  private VersionedTable commonStart() {
    VersionedTable first = firstVersion(true).orElse(survivor);
    VersionedTable others = firstVersion(false).orElse(other);
    if (!Rebuilds.definedAlike(first, others, context)) {
      first = survivor;
      others = other;
      if (!Rebuilds.definedAlike(first, others, context)) {
        throw new Conflict("it was created on both sides, with different definitions");
      }
    }
    numbers.following(new FieldNumbers(others).pairing(first.schema().columns()));
    TableEntry entry = first.entry();
    return scratch.create(entry.stored(entry.handle(), Loads.NONE), first.shape());
  }

  private SideHistory historyOf(boolean ofSurvivor) {
    return ofSurvivor == sourceSurvives ? histories.theirs() : histories.ours();
  }

  private Optional<VersionedTable> firstVersion(boolean ofSurvivor) {
    return historyOf(ofSurvivor)
        .firstVersion((ofSurvivor ? survivor : other).entry())
        .map(scratch::load);
  }

  private VersionedTable copyOfOther(VersionedTable start) {
    for (NestedField column : other.schema().columns()) {
      NestedField namesake = survivor.schema().caseInsensitiveFindField(column.name());
      if (namesake != null && !FieldNumbers.compatible(column.type(), namesake.type())) {
        throw new Conflict(
            "the column '%s' is %s on one side, and %s on the other"
                .formatted(
                    column.name(),
                    IcebergTypes.toSql(column.type()),
                    IcebergTypes.toSql(namesake.type())));
      }
    }
    numbers.pairing(start.schema().columns()).pairing(survivor);
    return copy(other, numbers.translate(survivor, start.shape().fieldIds()));
  }

  private VersionedTable copy(VersionedTable table, TableShape shape) {
    TableEntry own = table.entry();
    TableEntry entry =
        TableEntry.blank(own.schema(), own.name(), survivor.entry().id(), own.handle())
            .stored(own.handle(), own.loads());
    // Partitions, order and indexes would only slow the copy down.
    TableShape plain =
        new TableShape(
            shape.columns(),
            List.of(),
            List.of(),
            shape.properties(),
            shape.definition().withConstraints(List.of()));
    VersionedTable copy = scratch.create(entry, plain);
    copy.stopBuffering();
    try (TableWrite write = WritePlans.open(copy, context)) {
      WritePlans.write(TableRows.scan(table, context), copy, write.rows(), context);
      write.commit();
      write.keep();
    }
    copy.reshape(shape);
    return copy;
  }

  /** What the sides' commits did, with the survivor's as "ours". */
  MergeHistory history() {
    return new MergeHistory(this::rows, this::columns);
  }

  private RowHistory rows() {
    RowHistory.Side rest = historyOf(false).of(other.entry());
    return new RowHistory(
        withRebuild(historyOf(true).of(survivor.entry()), true),
        withRebuild(sameId(other, survivor) ? rest : rest.renumbered(numbers.ids()), false),
        List.of(),
        base == null || shareChanges());
  }

  private boolean shareChanges() {
    return Stream.of(base, survivor, other)
        .filter(Objects::nonNull)
        .anyMatch(version -> histories.shareChangesTo(version.entry()));
  }

  private RowHistory.Side withRebuild(RowHistory.Side side, boolean ofSurvivor) {
    return overwrote(ofSurvivor) ? side.overwritingAll() : side;
  }

  /** A table that both sides created empty was overwritten by neither. */
  boolean overwrote(boolean ofSurvivor) {
    VersionedTable table = ofSurvivor ? survivor : other;
    if (base == null) {
      return firstVersion(ofSurvivor)
          .map(first -> MergeQueries.hasRows(TableRows.scan(first, context), context))
          .orElse(true);
    }
    return !sameId(table, base)
        && !historyOf(ofSurvivor).onlyUndoes()
        && !histories.joined(table.entry(), base.entry());
  }

  /** Which rows the commits wrote is not known, so any may be concerned. */
  private ColumnHistory columns() {
    Map<Integer, List<ColumnHistory.Writes>> computed = new HashMap<>();
    Set<Integer> bySurvivor = computedBy(true);
    computedBy(false).stream()
        .filter(bySurvivor::contains)
        .forEach(id -> computed.put(id, List.of()));
    return new ColumnHistory(computed, shareChanges() ? Optional::empty : null);
  }

  /** A rebuild may have carried over what the side computed in the base's table. */
  private Set<Integer> computedBy(boolean ofSurvivor) {
    Set<Integer> ids = new HashSet<>();
    for (VersionedTable table : Arrays.asList(ofSurvivor ? survivor : other, base)) {
      if (table != null) {
        Map<Integer, Integer> pairs = ColumnLineage.pairs(table, survivor);
        historyOf(ofSurvivor).computed(table.entry()).stream()
            .filter(pairs::containsKey)
            .forEach(id -> ids.add(pairs.get(id)));
      }
    }
    return ids;
  }

  /** Moves the merged table's identities past the values that the other table's have given out. */
  void catchUpCounters(VersionedTable merged) {
    Counters counters = merged.counters();
    other
        .definition()
        .identities()
        .forEach(
            (id, theirs) -> {
              Integer own = numbers.ids().get(id);
              Sequence kept = own == null ? null : merged.definition().identities().get(own);
              if (own != null && kept != null) {
                Restarts.advance(
                    merged.entry().counterOf(own),
                    kept,
                    other.entry().counterOf(id),
                    theirs,
                    counters);
              }
            });
  }
}
