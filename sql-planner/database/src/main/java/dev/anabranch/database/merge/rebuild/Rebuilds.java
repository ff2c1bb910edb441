package dev.anabranch.database.merge.rebuild;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.diff.TableDiff;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.database.merge.table.ConflictRows;
import dev.anabranch.database.merge.table.MergeQueries;
import dev.anabranch.database.merge.table.TableMerge;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The rules for a table that both sides have, and whose versions do not all have one id. */
public final class Rebuilds {
  /** The merged table, and what the commit is to record. */
  public record Merged(TableEntry table, List<TableChange> changes) {}

  private final ThreeWay<TableEntry> entries;
  private final TableEntry ours;
  private final TableEntry theirs;
  private final SideHistories histories;
  private final MergeContext context;

  public Rebuilds(ThreeWay<CatalogEntry> object, SideHistories histories, MergeContext context) {
    this.entries = object.map(TableEntry.class::cast);
    this.ours = requireNonNull(entries.ours());
    this.theirs = requireNonNull(entries.theirs());
    this.histories = histories;
    this.context = context;
  }

  public static boolean concern(ThreeWay<CatalogEntry> object) {
    return object.base() == null
        || object.present().map(CatalogEntry::identity).distinct().count() > 1;
  }

  /** The result, if it is one side's whole table. */
  public Optional<Merged> settled() {
    TableEntry base = entries.base();
    if (builtApart() && alike(ours, theirs, context)) {
      return Optional.of(new Merged(ours, joining()));
    } else if (base != null && alike(base, theirs, context)) {
      return Optional.of(new Merged(ours, List.of()));
    }
    return base != null && alike(base, ours, context)
        ? Optional.of(new Merged(theirs, List.of()))
        : Optional.empty();
  }

  /** If not, equal rows may come of two inserts or two increments, which the usual rules judge. */
  private boolean builtApart() {
    TableEntry base = entries.base();
    return base == null
        || Stream.of(ours, theirs)
            .allMatch(side -> !side.id().equals(base.id()) && !histories.joined(side, base));
  }

  private List<TableChange> joining() {
    return ours.id().equals(theirs.id()) ? List.of() : SideHistories.joining(ours, theirs);
  }

  /** Merges row by row, or throws a {@link Conflict}. */
  public Merged merge(Policy policy, TableWorkspace workspace) {
    TableWorkspace scratch = context.tables().newScratchWorkspace(context.settings());
    try {
      Alignment aligned = new Alignment(entries, histories, workspace, scratch, context);
      VersionedTable merged =
          new TableMerge(aligned.versions(), workspace, context)
              .mergeRows(aligned.sourceSurvives() ? opposite(policy) : policy, aligned.history());
      if (!workspace.isScratch()) {
        aligned.catchUpCounters(merged);
      }
      TableEntry saved = merged.save();
      List<TableChange> changes = new ArrayList<>(merged.takeChanges());
      if (!aligned.overwrote(true) && !aligned.overwrote(false)) {
        changes.addAll(joining());
      }
      return new Merged(saved, changes);
    } finally {
      scratch.discard();
    }
  }

  private static Policy opposite(Policy policy) {
    return switch (policy) {
      case KEEP_SOURCE -> Policy.KEEP_TARGET;
      case KEEP_TARGET -> Policy.KEEP_SOURCE;
      case CANCEL, OVERWRITE, DISCARD -> policy;
    };
  }

  /** The rows of {@code merge_conflicts}. */
  public RowSource conflicts(List<String> key) {
    TableWorkspace scratch = context.tables().newScratchWorkspace(context.settings());
    try {
      Alignment aligned = new Alignment(entries, histories, scratch, scratch, context);
      TableVersions versions = aligned.versions();
      TableShape shape = versions.mergedShape(!key.isEmpty());
      return aligned.sourceSurvives()
          ? ConflictRows.of(versions.swapped(), shape, key, aligned.history().swapped(), context)
          : ConflictRows.of(versions, shape, key, aligned.history(), context);
    } finally {
      scratch.discard();
    }
  }

  /** Whether two tables differ in nothing but their ids and files. */
  public static boolean alike(TableEntry one, TableEntry other, MergeContext context) {
    VersionedTable left = context.tables().load(one);
    VersionedTable right = context.tables().load(other);
    if (one.id().equals(other.id())) {
      return TableVersions.alike(left, right, context);
    }
    return left.name().equals(right.name())
        && left.loads().keySet().equals(right.loads().keySet())
        && definedAlike(left, right, context)
        && !MergeQueries.hasRows(TableDiff.plan(one, other, List.of(), context), context);
  }

  static boolean definedAlike(VersionedTable one, VersionedTable other, MergeContext context) {
    if (!one.columns().equals(other.columns())) {
      return false;
    }
    TableWorkspace scratch = context.tables().newScratchWorkspace(context.settings());
    try {
      TableShape shape =
          new FieldNumbers(other)
              .pairing(one.schema().columns())
              .translate(scratch.load(one.entry()), Set.of());
      return shape.equals(one.shape().withDefinition(one.definition().renumbered(id -> id)));
    } finally {
      scratch.discard();
    }
  }
}
