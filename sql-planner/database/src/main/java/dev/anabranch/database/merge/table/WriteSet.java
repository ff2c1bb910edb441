package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.version.Horizon;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A write set: the stored rows that commits or a transaction removed from and added to one table.
 * Unlike in a diff nothing cancels out, so an update to the same value is a write. Compaction is
 * not.
 */
public record WriteSet(List<Span> spans) {
  /** Which of the written rows are meant. */
  public enum Part {
    REMOVED,
    ADDED
  }

  /**
   * Two snapshots with only writes between them, and no compaction.
   *
   * @param net whether only rows whose values changed count, because others may have moved too
   */
  public record Span(TableSnapshot before, TableSnapshot after, boolean net) {
    public Span(TableSnapshot before, TableSnapshot after) {
      this(before, after, false);
    }

    /** The span between the two states that the change recorded. */
    public static Span of(TableChange change, VersionedTable table) {
      return new Span(
          new TableSnapshot(table, change.start()), new TableSnapshot(table, change.end()));
    }
  }

  /**
   * The writes between two versions of a table. If the commit was rebased, its {@code REPLAY}
   * changes name them. Otherwise they are the whole difference, less each {@code REWRITE}.
   */
  public static WriteSet between(
      VersionedTable before, VersionedTable after, List<TableChange> recorded, Horizon horizon) {
    return between(before, after, recorded, horizon, false);
  }

  /** The same, for a commit whose writes are retained, and the table in its first parent. */
  public static WriteSet of(
      Commit commit, VersionedTable before, VersionedTable after, Horizon horizon) {
    // A table that was taken from another commit lists snapshots that may be gone.
    boolean taken =
        isMerged(commit) || !only(TableChange.Kind.RESTORE, after, commit.changes()).isEmpty();
    return between(before, after, commit.changes(), horizon, !taken);
  }

  /** Whether it is a merge, a cherry-pick or a revert. */
  public static boolean isMerged(Commit commit) {
    return commit.parents().size() > 1
        || commit.picked().isPresent()
        || commit.reverted().isPresent();
  }

  private static WriteSet between(
      VersionedTable before,
      VersionedTable after,
      List<TableChange> recorded,
      Horizon horizon,
      boolean ownSnapshots) {
    List<TableChange> replays = only(TableChange.Kind.REPLAY, after, recorded);
    return replays.isEmpty()
        ? stored(before, after, recorded, horizon, ownSnapshots)
        : of(replays.stream().map(replay -> Span.of(replay, after)).toList());
  }

  /** As {@link #between}, but the writes as the commit stored them, also if it was rebased. */
  public static WriteSet stored(
      VersionedTable before, VersionedTable after, List<TableChange> recorded, Horizon horizon) {
    return stored(before, after, recorded, horizon, false);
  }

  private static WriteSet stored(
      VersionedTable before,
      VersionedTable after,
      List<TableChange> recorded,
      Horizon horizon,
      boolean ownSnapshots) {
    List<Span> spans = new ArrayList<>();
    TableSnapshot start = null;
    for (TableChange change : only(TableChange.Kind.REWRITE, after, recorded)) {
      Span rewrite = Span.of(change, after);
      spans.add(span(start, rewrite.before(), before, ownSnapshots));
      start = rewrite.after();
    }
    spans.add(span(start, TableSnapshot.asWritten(after, horizon), before, ownSnapshots));
    return of(spans);
  }

  /** The writes that take these back. */
  public WriteSet undone() {
    return new WriteSet(
        spans.stream()
            .map(s -> new Span(/* before= */ s.after(), /* after= */ s.before()))
            .toList());
  }

  /** For a merge, which brings its source's flushes and compactions along with its writes. */
  public WriteSet net() {
    return new WriteSet(spans.stream().map(s -> new Span(s.before(), s.after(), true)).toList());
  }

  private static Span span(
      @Nullable TableSnapshot start,
      TableSnapshot end,
      VersionedTable first,
      boolean ownSnapshots) {
    return new Span(start == null ? TableSnapshot.asSeenBy(end, first, ownSnapshots) : start, end);
  }

  private static WriteSet of(List<Span> spans) {
    return new WriteSet(
        spans.stream().filter(s -> !s.before().pointer().equals(s.after().pointer())).toList());
  }

  private static List<TableChange> only(
      TableChange.Kind kind, VersionedTable table, List<TableChange> recorded) {
    return recorded.stream()
        .filter(change -> change.kind() == kind && change.table().equals(table.entry().id()))
        .toList();
  }

  /**
   * Whether the rows can be read as these columns: false if one was wider when they were written.
   */
  boolean fit(List<NestedField> columns) {
    return spans.stream()
        .allMatch(span -> columns.stream().allMatch(column -> fits(span.after().table(), column)));
  }

  private static boolean fits(VersionedTable writer, NestedField column) {
    Type written = writer.schema().findType(column.fieldId());
    return written == null
        || !column.type().isPrimitiveType()
        || TypeUtil.isPromotionAllowed(written, column.type().asPrimitiveType());
  }

  /**
   * The removed rows, the added rows or both, as {@code parts} selects. Empty sources are left out.
   */
  public List<RowSource> rows(
      List<Function<TableDelta, RowSource>> parts,
      List<NestedField> columns,
      QueryContext context) {
    return spans.stream()
        .map(span -> span.before().deltaTo(span.after(), columns, context))
        .flatMap(delta -> parts.stream().map(part -> part.apply(delta)))
        .filter(rows -> !MergeQueries.isEmpty(rows))
        .toList();
  }

  /**
   * A plan of these columns of the written rows, in which one may repeat; empty if there are none.
   */
  public Optional<Plan> values(Set<Part> parts, List<NestedField> columns, QueryContext context) {
    List<Plan> plans = new ArrayList<>();
    for (Span span : spans) {
      List<NestedField> read = span.net() ? span.after().table().schema().columns() : columns;
      TableDelta delta = span.before().deltaTo(span.after(), read, context);
      for (Part part : parts) {
        RowSource rows = part == Part.ADDED ? delta.added() : delta.removed();
        if (!MergeQueries.isEmpty(rows)) {
          plans.add(span.net() ? changed(delta, part, read, columns) : valuesOf(rows));
        }
      }
    }
    return plans.isEmpty() ? Optional.empty() : Optional.of(Cells.union(plans));
  }

  private static Plan valuesOf(RowSource rows) {
    LocatedRows located = LocatedRows.of(rows);
    return Plan.Project.keep(located.plan(), located.values());
  }

  private static Plan changed(
      TableDelta delta, Part part, List<NestedField> all, List<NestedField> wanted) {
    RowMultiset net = RowMultiset.net(delta.removed(), delta.added());
    List<Integer> ids = all.stream().map(NestedField::fieldId).toList();
    return Plan.Project.keep(
        net.where(net.compare(0, part == Part.ADDED ? ">" : "<")).plan(),
        wanted.stream().map(column -> net.identity().get(ids.indexOf(column.fieldId()))).toList());
  }

  /** Throws a {@link Conflict} if both wrote a row with the same values in these columns. */
  public void requireDisjoint(
      WriteSet others, Set<Part> parts, List<NestedField> columns, QueryContext context) {
    Plan mine = values(parts, columns, context).orElse(null);
    Plan theirs = mine == null ? null : others.values(parts, columns, context).orElse(null);
    if (mine == null || theirs == null) {
      return;
    }
    Plan common = Cells.join(Plan.JoinKind.SEMI, mine, mine.columns(), theirs, theirs.columns());
    Optional<String> rows =
        MergeQueries.sample(new Plan.Aggregate(common, mine.columns(), List.of()), context);
    if (rows.isPresent()) {
      throw new Conflict("both wrote " + rows.get());
    }
  }
}
