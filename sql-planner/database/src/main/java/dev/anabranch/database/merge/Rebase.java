package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.MergeRules.Resolution;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.table.MergeHistory;
import dev.anabranch.database.merge.table.MergeQueries;
import dev.anabranch.database.merge.table.TableMerge;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.database.merge.table.WriteSet;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Reapplies a transaction's writes to a branch whose head moved while it ran. This is the
 * first-committer-wins check of snapshot isolation, followed by an ordinary three-way merge.
 *
 * <p>Suppose that a table (id, n) holds (1, 10) and (2, 20), and the transaction adds 1 to n in row
 * 1:
 *
 * <pre>
 * concurrent commit    head               result
 * adds 1 in row 2      (1, 10), (2, 21)   (1, 11), (2, 21)
 * adds 1 in row 1      (1, 11), (2, 20)   error 40001
 * </pre>
 *
 * <p>In the second case both sides hold (1, 11). A branch merge would accept that as the same
 * change, and lose an increment. So a rebase first intersects the transaction's write set with that
 * of each commit since its snapshot, and merges only if no row is in both.
 */
public final class Rebase {
  private Rebase() {}

  /**
   * Applies the changes from {@code base} to {@code ours} to the head's state. A write conflict is
   * error {@code 40001}.
   */
  public static CatalogState onto(
      MergeContext context, Commit base, CatalogState ours, Commit head, TableWorkspace workspace) {
    VersionStore versions = context.versions();
    Rules rules = new Rules(base, ours.changes(), head, workspace, context);
    try {
      CatalogMerge.Outcome outcome =
          CatalogMerge.merge(versions.stateOf(base), versions.stateOf(head), ours, rules);
      if (!outcome.conflicts().isEmpty()) {
        CatalogMerge.Unresolved first = outcome.conflicts().get(0);
        throw SqlState.LOST_RACE.error(
            "Another transaction changed %s first: %s. Nothing was committed. Run it again.",
            first.name(), first.conflict().reason());
      }
      return outcome
          .state()
          .usingFilesOf(ours)
          .recording(
              ours.changes().stream()
                  .filter(c -> !rules.mergedTables.contains(c.table()))
                  .toList());
    } catch (RuntimeException e) {
      workspace.discard();
      throw e;
    }
  }

  /**
   * Once a table has {@code REPLAY} changes, they alone say which rows were written. This adds them
   * for what a transaction has written since it was last rebased, to the state {@code rebased}.
   */
  public static CatalogState extendReplays(
      CatalogState rebased, CatalogState now, Tables tables, Horizon horizon) {
    List<TableChange> since = new ArrayList<>(now.changes());
    since.removeAll(rebased.changes());
    List<TableChange> more = new ArrayList<>();
    for (Trie.Difference<CatalogEntry> edit : rebased.diff(now)) {
      if (edit.before() instanceof TableEntry old
          && edit.after() instanceof TableEntry table
          && old.id().equals(table.id())
          && now.changes().stream()
              .anyMatch(c -> c.kind() == TableChange.Kind.REPLAY && c.table().equals(table.id()))) {
        for (WriteSet.Span span :
            WriteSet.stored(tables.load(old), tables.load(table), since, horizon).spans()) {
          more.add(
              TableChange.between(
                  table.id(),
                  TableChange.Kind.REPLAY,
                  span.before().pointer(),
                  span.after().pointer()));
        }
      }
    }
    return now.recording(more);
  }

  /**
   * What the transaction, or the concurrent commits, did to one table.
   *
   * @param exclusive the table was dropped, altered, truncated or explicitly overwritten, which
   *     conflicts with any other write
   * @param loaded its record of loaded sources changed
   */
  private record Activity(boolean exclusive, boolean loaded, WriteSet writes) {
    boolean onlyCompacted() {
      return !exclusive && !loaded && writes.spans().isEmpty();
    }
  }

  /** Here "ours" is the branch's head, and "theirs" the transaction. */
  private static final class Rules implements MergeRules {
    private final Commit base;
    private final List<TableChange> recorded;
    private final Commit head;
    private final TableWorkspace workspace;
    private final MergeContext context;
    private final Tables tables;
    private final TailRebase tails;
    private final Set<String> mergedTables = new HashSet<>();

    Rules(
        Commit base,
        List<TableChange> recorded,
        Commit head,
        TableWorkspace workspace,
        MergeContext context) {
      this.base = base;
      this.recorded = recorded;
      this.head = head;
      this.workspace = workspace;
      this.context = context;
      this.tables = context.tables();
      this.tails =
          new TailRebase(context.versions(), tables, WritePlans.resources(context), base, head);
    }

    @Override
    public Policy policy(ThreeWay<CatalogEntry> object) {
      return Policy.CANCEL;
    }

    @Override
    public Resolution resolve(ThreeWay<CatalogEntry> object) {
      if (!(object.base() instanceof TableEntry table)) {
        throw new Conflict("both defined it");
      }
      if (object.theirs() instanceof TableEntry written) {
        TailRebase.Outcome quick = tails.of(table, written, recorded);
        if (quick.table() != null) {
          return Resolution.of(quick.table());
        } else if (quick.contested() != null) {
          throw new Conflict("both wrote " + describe(quick.contested().get(), tables.load(table)));
        }
      }
      mergedTables.add(table.id());
      Activity mine = activity(table, object.theirs(), recorded);
      Activity others = concurrentActivity(table);
      List<TableChange> tableChanges =
          recorded.stream().filter(c -> c.table().equals(table.id())).toList();
      if (mine.onlyCompacted() && tableChanges.stream().noneMatch(TableChange::wasImplied)) {
        return others.exclusive() || others.onlyCompacted()
            ? Resolution.of(object.ours())
            : keepCompaction(TableVersions.load(object, tables));
      }
      if (others.onlyCompacted() && mine.exclusive()) {
        return new Resolution(object.theirs(), replayed(table, mine));
      }
      if (mine.exclusive() || others.exclusive()) {
        throw new Conflict("one of the two altered, truncated or overwrote it");
      }
      TableVersions versions = TableVersions.load(object, tables);
      requireDisjoint(versions.base().shape(), mine.writes(), others.writes());
      new PhantomCheck(versions.base(), others.writes(), context)
          .refuse(tableChanges, versions.theirs());
      return new Resolution(merge(versions), replayed(table, mine));
    }

    /** Names rows by their primary key, or by all their values if there is none. */
    private String describe(RowSource rows, VersionedTable table) {
      LocatedRows located = LocatedRows.of(rows);
      List<Integer> key = TableRows.positions(table, table.shape().key());
      List<Column> shown = key.isEmpty() ? located.values() : located.values(key);
      return MergeQueries.sample(Plan.Project.keep(located.plan(), shown), context).orElseThrow();
    }

    private TableEntry merge(TableVersions versions) {
      TableMerge merge = new TableMerge(versions, workspace, context);
      VersionedTable merged = merge.mergeRows(Policy.CANCEL, MergeHistory.NONE);
      // An update to the same values merges to no change. The table must still count as changed, so
      // that transactions which are running now conflict with that update.
      if (merged.pointer().equals(versions.ours().pointer())) {
        merged.touch();
      }
      return merged.save();
    }

    /**
     * For a transaction that only compacted: applies the concurrent writes to the compacted table,
     * so that the compaction is not lost.
     */
    private Resolution keepCompaction(TableVersions versions) {
      TableEntry merged = merge(versions.swapped());
      ContentsPointer before = versions.ours().pointer();
      ContentsPointer after = tables.load(merged).pointer();
      return new Resolution(
          merged,
          List.of(TableChange.between(merged.id(), TableChange.Kind.REWRITE, before, after)));
    }

    /**
     * The changes to record in the rebased commit. Its files no longer show which rows the
     * transaction wrote, so {@code REPLAY} entries name its original snapshots for later rebases.
     */
    private List<TableChange> replayed(TableEntry table, Activity mine) {
      List<TableChange> changes = new ArrayList<>(recorded);
      changes.removeIf(c -> !c.table().equals(table.id()) || c.kind() == TableChange.Kind.REWRITE);
      for (WriteSet.Span span : mine.writes().spans()) {
        ContentsPointer before = span.before().pointer();
        ContentsPointer after = span.after().pointer();
        changes.add(TableChange.between(table.id(), TableChange.Kind.REPLAY, before, after));
      }
      return changes;
    }

    private Activity activity(
        TableEntry before, @Nullable CatalogEntry after, List<TableChange> changes) {
      return activity(
          before,
          after,
          changes,
          (old, now) -> WriteSet.between(old, now, changes, context.versions().horizon()));
    }

    private Activity activity(TableEntry before, @Nullable CatalogEntry after, Commit commit) {
      return activity(
          before,
          after,
          commit.changes(),
          (old, now) -> {
            WriteSet writes = WriteSet.of(commit, old, now, context.versions().horizon());
            return WriteSet.isMerged(commit) ? writes.net() : writes;
          });
    }

    private Activity activity(
        TableEntry before,
        @Nullable CatalogEntry after,
        List<TableChange> changes,
        BiFunction<VersionedTable, VersionedTable, WriteSet> writes) {
      if (!(after instanceof TableEntry entry) || !entry.id().equals(before.id())) {
        return new Activity(true, false, new WriteSet(List.of()));
      }
      VersionedTable old = tables.load(before);
      VersionedTable now = tables.load(entry);
      return new Activity(
          !TableVersions.sameDefinition(old, now)
              || changes.stream()
                  .filter(c -> c.table().equals(entry.id()))
                  .anyMatch(TableChange::isExclusive),
          !before.loads().equals(entry.loads()),
          writes.apply(old, now));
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
        // The head does not descend from the base by first parents, as after an assignment of the
        // branch. So the whole difference between the two counts as written.
        CatalogEntry assigned = versions.stateOf(head).entry(table.key()).orElse(null);
        if (commits.isEmpty() && assigned instanceof TableEntry older) {
          // Compared in the order in which they were written, a flush of either is no difference.
          Activity lost = activity(older, table, List.of());
          return new Activity(lost.exclusive(), lost.loaded(), lost.writes().undone());
        }
        Activity all = activity(table, assigned, List.of());
        // A pull or a push may move the branch to a merge whose source the base was.
        return new History(versions).mergeBases(head, base).contains(base)
            ? new Activity(all.exclusive(), all.loaded(), all.writes().net())
            : all;
      }
      List<WriteSet.Span> spans = new ArrayList<>();
      TableEntry before = table;
      for (int i = commits.size() - 1; i >= 0; i--) {
        CatalogEntry after = versions.stateOf(commits.get(i)).entry(table.key()).orElse(null);
        if (!before.equals(after)) {
          if (!versions.horizon().retainsWritesOf(commits.get(i))) {
            throw new Conflict("what it wrote has been vacuumed");
          }
          Activity step = activity(before, after, commits.get(i));
          if (step.exclusive()) {
            return step;
          }
          spans.addAll(step.writes().spans());
          before = (TableEntry) requireNonNull(after);
        }
      }
      return new Activity(false, !before.loads().equals(table.loads()), new WriteSet(spans));
    }

    /**
     * Throws a {@link Conflict} if both wrote the same key or, in a table with no key, both removed
     * an equal row.
     */
    private void requireDisjoint(TableShape shape, WriteSet mine, WriteSet others) {
      boolean keyed = !shape.key().isEmpty();
      List<NestedField> columns =
          shape.columns().stream()
              .filter(c -> !keyed || shape.key().contains(c.fieldId()))
              .toList();
      Set<WriteSet.Part> parts =
          keyed ? EnumSet.allOf(WriteSet.Part.class) : EnumSet.of(WriteSet.Part.REMOVED);
      mine.requireDisjoint(others, parts, columns, context);
    }
  }
}
