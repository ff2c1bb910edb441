package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.MergeRules.Resolution;
import dev.anabranch.database.merge.rebuild.Rebuilds;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.Restarts;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.database.merge.table.TableMerge;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.database.merge.table.UnverifiedRows;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a merge, a cherry-pick and a revert, which compare the states that the sides have
 * reached.
 */
final class BranchRules extends LineageRules {
  private final Function<ThreeWay<CatalogEntry>, Policy> policies;
  private final SideHistories histories;
  private final TableWorkspace workspace;
  private final MergeContext context;
  private final Tables tables;

  BranchRules(
      Function<ThreeWay<CatalogEntry>, Policy> policies,
      SideHistories histories,
      TableWorkspace workspace,
      MergeContext context) {
    super(context.tables());
    this.policies = policies;
    this.histories = histories;
    this.workspace = workspace;
    this.context = context;
    this.tables = context.tables();
  }

  @Override
  public Policy policy(ThreeWay<CatalogEntry> object) {
    return policies.apply(object);
  }

  @Override
  public Resolution resolve(ThreeWay<CatalogEntry> object) {
    if (object.present().filter(SequenceEntry.class::isInstance).count() == 3) {
      return Resolution.of(mergeSequence(object.map(SequenceEntry.class::cast)));
    }
    if (!object.present().allMatch(TableEntry.class::isInstance)
        || (object.ours() == null && object.theirs() == null)) {
      return Resolution.of(object.merged("it"));
    }
    if (object.present().anyMatch(MergeBase::isPlaceholder)) {
      if (alike(object.ours(), object.theirs())) {
        return Resolution.of(object.ours());
      }
      throw new Conflict("earlier merges settled a conflict in it, and the two sides now differ");
    }
    if (object.ours() == null || object.theirs() == null) {
      return whicheverChanged(object).orElseGet(() -> Resolution.of(object.merged("it")));
    }
    if (!Rebuilds.concern(object)) {
      return mergeTable(object);
    }
    Rebuilds rebuilds = new Rebuilds(object, histories, context);
    Rebuilds.Merged merged =
        rebuilds.settled().orElseGet(() -> rebuilds.merge(policy(object), workspace));
    return new Resolution(merged.table(), merged.changes());
  }

  @Override
  public void checkReplacement(@Nullable CatalogEntry ours, @Nullable CatalogEntry successor) {
    checkArrivals(ours, successor, context);
  }

  static void checkArrivals(
      @Nullable CatalogEntry ours, @Nullable CatalogEntry successor, MergeContext context) {
    Tables tables = context.tables();
    if (successor instanceof TableEntry table
        && !table.equals(ours)
        && !MergeBase.isPlaceholder(table)
        && tables.reconciled(table).definition().unverified()) {
      UnverifiedRows.checkArrivals(
          ours instanceof TableEntry known
                  && known.id().equals(table.id())
                  && !MergeBase.isPlaceholder(known)
              ? tables.load(known)
              : null,
          tables.load(table),
          context);
    }
  }

  private static SequenceEntry mergeSequence(ThreeWay<SequenceEntry> versions) {
    Sequence sequence =
        requireNonNull(Restarts.merged(versions.map(SequenceEntry::sequence), "it"));
    return requireNonNull(versions.map(version -> version.with(sequence)).merged("it"));
  }

  private Resolution mergeTable(ThreeWay<CatalogEntry> object) {
    TableVersions versions = TableVersions.load(object, tables);
    TableEntry ours = versions.ours().entry();
    if (Objects.equals(object.ours(), object.theirs())
        && (ours.definition().primaryKey().isPresent() || histories.repeats(ours).isEmpty())) {
      return Resolution.of(object.ours());
    }
    TableMerge merge;
    try {
      merge = new TableMerge(versions, workspace, context);
    } catch (Conflict conflict) {
      return whicheverChanged(object).orElseThrow(() -> conflict);
    }
    VersionedTable merged = merge.mergeRows(policy(object), histories.lazilyOf(ours));
    return new Resolution(merged.save(), merged.takeChanges());
  }

  /** Compaction is no change, so a side that did nothing else gives way. */
  private Optional<Resolution> whicheverChanged(ThreeWay<CatalogEntry> object) {
    if (alike(object.base(), object.theirs())) {
      return Optional.of(Resolution.of(object.ours()));
    }
    return alike(object.base(), object.ours())
        ? Optional.of(Resolution.of(object.theirs()))
        : Optional.empty();
  }

  private boolean alike(@Nullable CatalogEntry left, @Nullable CatalogEntry right) {
    return left instanceof TableEntry one
        && right instanceof TableEntry other
        && !MergeBase.isPlaceholder(one)
        && !MergeBase.isPlaceholder(other)
        && Rebuilds.alike(one, other, context);
  }
}
