package dev.anabranch.planner.merge;

import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.planner.merge.table.Queries;
import dev.anabranch.planner.merge.table.TableSnapshot;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The stored rows that one commit or transaction wrote in a table. Nothing cancels out, so an
 * update to the same value is a write. Rewrites of files are left out.
 */
record Writes(List<Span> spans) {
  /** Two states between which rows were written, and none merely moved. */
  record Span(TableSnapshot before, TableSnapshot after) {}

  /** Between two states of a table, given what the commit recorded. */
  static Writes between(TableSnapshot before, TableSnapshot after, List<TableChange> recorded) {
    VersionedTable table = after.table();
    List<Span> spans = new ArrayList<>();
    for (TableChange replay : only(TableChange.Kind.REPLAY, table, recorded)) {
      spans.add(
          new Span(
              TableSnapshot.at(table, replay.before()), TableSnapshot.at(table, replay.after())));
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
    return new Writes(spans);
  }

  static List<TableChange> only(
      TableChange.Kind kind, VersionedTable table, List<TableChange> recorded) {
    return recorded.stream()
        .filter(change -> change.kind() == kind && change.table().equals(table.entry().id()))
        .toList();
  }

  /** The rows that went, or came, or both, as these columns. No source is empty. */
  List<RowSource> rows(
      List<Function<TableDelta, RowSource>> parts,
      List<NestedField> columns,
      StatementContext context) {
    return spans.stream()
        .map(span -> span.before().deltaTo(span.after(), columns, context))
        .flatMap(delta -> parts.stream().map(part -> part.apply(delta)))
        .filter(rows -> !Queries.isEmpty(rows))
        .toList();
  }
}
