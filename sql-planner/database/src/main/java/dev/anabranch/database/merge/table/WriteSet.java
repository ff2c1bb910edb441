package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A write set: the stored rows that commits or a transaction removed from and added to one table.
 * Unlike in a diff nothing cancels out, so an update to the same value is a write. Compaction is
 * not.
 */
public record WriteSet(List<Span> spans) {
  /** Two snapshots with only writes between them, and no compaction. */
  public record Span(TableSnapshot before, TableSnapshot after) {
    /** The span between the two manifest lists that the change recorded. */
    public static Span of(TableChange change, VersionedTable table) {
      return new Span(
          TableSnapshot.at(table, change.before()), TableSnapshot.at(table, change.after()));
    }
  }

  /**
   * The writes between two snapshots. If the commit was rebased, its {@code REPLAY} changes name
   * them. Otherwise they are the whole difference, less each {@code REWRITE}.
   */
  public static WriteSet between(
      TableSnapshot before, TableSnapshot after, List<TableChange> recorded) {
    VersionedTable table = after.table();
    List<Span> spans = new ArrayList<>();
    for (TableChange replay : only(TableChange.Kind.REPLAY, table, recorded)) {
      spans.add(Span.of(replay, table));
    }
    if (spans.isEmpty()) {
      TableSnapshot start = before;
      for (TableChange rewrite : only(TableChange.Kind.REWRITE, table, recorded)) {
        spans.add(new Span(start, TableSnapshot.at(table, rewrite.before())));
        start = TableSnapshot.at(table, rewrite.after());
      }
      spans.add(new Span(start, after));
    }
    spans.removeIf(s -> Objects.equals(s.before().manifestList(), s.after().manifestList()));
    return new WriteSet(spans);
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

  /** Throws a {@link Conflict} if both wrote a row with the same values in these columns. */
  public void requireDisjoint(
      WriteSet others,
      List<Function<TableDelta, RowSource>> parts,
      List<NestedField> columns,
      QueryContext context) {
    List<RowSource> myRows = rows(parts, columns, context);
    List<RowSource> otherRows = myRows.isEmpty() ? myRows : others.rows(parts, columns, context);
    if (otherRows.isEmpty()) {
      return;
    }
    LocatedRows left = LocatedRows.of(myRows);
    LocatedRows right = LocatedRows.of(otherRows);
    Plan common =
        Cells.join(Plan.JoinKind.SEMI, left.plan(), left.values(), right.plan(), right.values());
    Optional<String> rows =
        MergeQueries.sample(new Plan.Aggregate(common, left.values(), List.of()), context);
    if (rows.isPresent()) {
      throw new Conflict("both wrote " + rows.get());
    }
  }
}
