package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.Versioning.Policy;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.MergeRules.Resolution;
import dev.anabranch.database.merge.table.Conflict;
import dev.anabranch.database.merge.table.RowHistory;
import dev.anabranch.database.merge.table.Sides;
import dev.anabranch.database.merge.table.TableMerge;
import dev.anabranch.database.merge.table.TableSnapshot;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.database.merge.table.Writes;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.ScratchTables;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Carries a transaction over to a branch that moved under it. Comparing states would hide writes:
 * two {@code n = n + 1} look like one. So it conflicts on the rows that were written, commit by
 * commit, and merges only once no row was written twice.
 */
public final class Rebase {
  private static final Set<TableChange.Kind> EXCLUSIVE =
      Set.of(TableChange.Kind.DEFINE, TableChange.Kind.TRUNCATE, TableChange.Kind.OVERWRITE);

  private Rebase() {}

  /**
   * The head's state with the changes from {@code base} to {@code ours} in it, or {@code 40001}.
   */
  public static CatalogState onto(
      MergeContext context, Commit base, CatalogState ours, Commit head) {
    VersionStore versions = context.versions();
    ScratchTables workspace = context.tables().newWorkspace();
    Rules rules = new Rules(base, ours.changes(), head, workspace, context);
    try {
      CatalogMerge.Outcome outcome =
          CatalogMerge.merge(versions.stateOf(base), versions.stateOf(head), ours, rules);
      if (!outcome.conflicts().isEmpty()) {
        CatalogMerge.Unsettled first = outcome.conflicts().get(0);
        throw SqlState.LOST_RACE.error(
            "Another transaction changed %s first: %s. Nothing was committed. Run it again.",
            first.name(), first.conflict().reason());
      }
      return outcome
          .state()
          .takingFrom(ours)
          .recording(ours.changes().stream().filter(c -> !rules.seen.contains(c.table())).toList());
    } catch (RuntimeException e) {
      workspace.discard();
      throw e;
    }
  }

  /** What some commits, or the transaction, did to one table. */
  private record Activity(boolean exclusive, boolean loaded, Writes writes) {
    boolean onlyRewrote() {
      return !exclusive && !loaded && writes.spans().isEmpty();
    }
  }

  /** Here "ours" is the branch's head, and "theirs" the transaction. */
  private static final class Rules implements MergeRules {
    private final Commit base;
    private final List<TableChange> recorded;
    private final Commit head;
    private final ScratchTables workspace;
    private final MergeContext context;
    private final Tables tables;
    private final Set<String> seen = new HashSet<>();

    Rules(
        Commit base,
        List<TableChange> recorded,
        Commit head,
        ScratchTables workspace,
        MergeContext context) {
      this.base = base;
      this.recorded = recorded;
      this.head = head;
      this.workspace = workspace;
      this.context = context;
      this.tables = context.tables();
    }

    @Override
    public Policy policy(Sides<CatalogEntry> object) {
      return Policy.CANCEL;
    }

    @Override
    public Resolution resolve(Sides<CatalogEntry> object) {
      if (!(object.base() instanceof TableEntry table)) {
        throw new Conflict("both defined it");
      }
      seen.add(table.id());
      Activity mine = activity(table, object.theirs(), recorded);
      Activity others = concurrentActivity(table);
      List<TableChange> meant =
          recorded.stream().filter(c -> c.table().equals(table.id())).toList();
      if (mine.onlyRewrote() && meant.stream().noneMatch(TableChange::wasImplied)) {
        return others.exclusive() || others.onlyRewrote()
            ? Resolution.of(object.ours())
            : keepRewrite(TableVersions.load(object, tables));
      }
      if (others.onlyRewrote() && mine.exclusive()) {
        return new Resolution(object.theirs(), replayed(table, mine));
      }
      if (mine.exclusive() || others.exclusive()) {
        throw new Conflict("one of the two altered, truncated or overwrote it");
      }
      TableVersions versions = TableVersions.load(object, tables);
      refuseCommonRows(versions.base().shape(), mine.writes(), others.writes());
      new MissedRows(versions.base(), others.writes(), context).refuse(meant, versions.theirs());
      return new Resolution(merge(versions), replayed(table, mine));
    }

    private TableEntry merge(TableVersions versions) {
      TableMerge merge = new TableMerge(versions, workspace, context);
      VersionedTable merged = merge.mergeRows(Policy.CANCEL, () -> RowHistory.NONE);
      // Updates to the same values merge to nothing, and later writers must still meet them.
      merged.touch();
      return merged.save();
    }

    /** Applies the others' writes to the compacted table, so that the compaction is not lost. */
    private Resolution keepRewrite(TableVersions versions) {
      TableEntry merged = merge(versions.swapped());
      String before = TableSnapshot.of(versions.ours()).manifestList();
      String after = TableSnapshot.of(tables.load(merged)).manifestList();
      return new Resolution(
          merged,
          List.of(TableChange.between(merged.id(), TableChange.Kind.REWRITE, before, after)));
    }

    /** The merged files no longer show what was written, so the commit says it outright. */
    private List<TableChange> replayed(TableEntry table, Activity mine) {
      List<TableChange> changes = new ArrayList<>(recorded);
      changes.removeIf(c -> !c.table().equals(table.id()) || c.kind() == TableChange.Kind.REWRITE);
      for (Writes.Span span : mine.writes().spans()) {
        String before = span.before().manifestList();
        String after = span.after().manifestList();
        changes.add(TableChange.between(table.id(), TableChange.Kind.REPLAY, before, after));
      }
      return changes;
    }

    private Activity activity(
        TableEntry before, @Nullable CatalogEntry after, List<TableChange> changes) {
      if (!(after instanceof TableEntry entry) || !entry.id().equals(before.id())) {
        return new Activity(true, false, new Writes(List.of()));
      }
      VersionedTable old = tables.load(before);
      VersionedTable now = tables.load(entry);
      return new Activity(
          !TableVersions.sameDefinition(old, now)
              || changes.stream()
                  .filter(c -> c.table().equals(entry.id()))
                  .anyMatch(c -> EXCLUSIVE.contains(c.kind()) && !c.wasImplied()),
          !before.loads().equals(entry.loads()),
          Writes.between(TableSnapshot.of(old), TableSnapshot.of(now), changes));
    }

    private Activity concurrentActivity(TableEntry table) {
      VersionStore versions = context.versions();
      List<Commit> commits =
          new History(versions)
              .firstParents(head)
              .takeWhile(commit -> commit.generation() > base.generation())
              .toList();
      if (commits.isEmpty()
          || !commits.get(commits.size() - 1).parents().get(0).equals(base.hash())) {
        // The branch was assigned, so no commits lead here: the whole difference counts as written.
        return activity(table, versions.stateOf(head).entry(table.key()).orElse(null), List.of());
      }
      List<Writes.Span> spans = new ArrayList<>();
      TableEntry before = table;
      for (int i = commits.size() - 1; i >= 0; i--) {
        CatalogEntry after = versions.stateOf(commits.get(i)).entry(table.key()).orElse(null);
        if (!before.equals(after)) {
          if (!versions.horizon().retainsWritesOf(commits.get(i))) {
            throw new Conflict("what it wrote has been vacuumed");
          }
          Activity step = activity(before, after, commits.get(i).changes());
          if (step.exclusive()) {
            return step;
          }
          spans.addAll(step.writes().spans());
          before = (TableEntry) requireNonNull(after);
        }
      }
      return new Activity(false, !before.loads().equals(table.loads()), new Writes(spans));
    }

    /** With a key, both wrote one key. With none, both removed one row. */
    private void refuseCommonRows(TableShape shape, Writes mine, Writes others) {
      boolean keyed = !shape.key().isEmpty();
      List<NestedField> columns =
          shape.columns().stream()
              .filter(c -> !keyed || shape.key().contains(c.fieldId()))
              .toList();
      List<Function<TableDelta, RowSource>> parts =
          keyed ? List.of(TableDelta::removed, TableDelta::added) : List.of(TableDelta::removed);
      mine.refuseCommonRows(others, parts, columns, context);
    }
  }
}
