package dev.anabranch.database.merge.table;

import dev.anabranch.database.constraint.ColumnDefaults;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Gives the rows that one side inserted the defaults of the columns that only the other side has,
 * as if the insert and the {@code ADD COLUMN} had run on one branch, in either order.
 */
final class NewRowDefaults {
  private final VersionedTable merged;
  private final RowDeltas deltas;
  private final RowEdit edit;
  private final QueryContext context;

  NewRowDefaults(VersionedTable merged, RowDeltas deltas, RowEdit edit, QueryContext context) {
    this.merged = merged;
    this.deltas = deltas;
    this.edit = edit;
    this.context = context;
  }

  /** Call it last: it rewrites rows that the edit has already chosen to keep or take. */
  void fill(TableVersions versions, boolean rowsDiffer) {
    if (readsDefaults(versions.ours()) || readsDefaults(versions.theirs())) {
      storeDefaults(versions);
    } else if (rowsDiffer) {
      fillInserted(versions);
    }
  }

  /**
   * Whether the side's rows are {@linkplain Backfills#asIfShared read with defaults} that they
   * lack.
   */
  private boolean readsDefaults(VersionedTable side) {
    return deltas.columns().stream()
        .anyMatch(
            column ->
                column.initialDefault() != null
                    && merged.schema().findField(column.fieldId()).initialDefault() == null
                    && side.schema().findField(column.fieldId()) == null);
  }

  private void storeDefaults(TableVersions versions) {
    if (readsDefaults(versions.ours())) {
      rewrite(LocatedRows.of(edit.allSurvivors(versions.ours())), List.of(), edit::remove);
    }
    if (readsDefaults(versions.theirs())) {
      rewrite(LocatedRows.of(edit.takenRows()), List.of(), edit::exclude);
    }
  }

  private void fillInserted(TableVersions versions) {
    List<Integer> oursLacks = lackedBy(versions.ours(), versions.base());
    if (!oursLacks.isEmpty()) {
      LocatedRows rows = inserted(deltas.ours(), deltas.theirs(), edit.ourSurvivors());
      rewrite(rows, oursLacks, edit::remove);
    }
    List<Integer> theirsLacks = lackedBy(versions.theirs(), versions.base());
    if (!theirsLacks.isEmpty()) {
      LocatedRows rows = inserted(deltas.theirs(), deltas.ours(), List.of(edit.takenRows()));
      rewrite(rows, theirsLacks, edit::exclude);
    }
  }

  /** The positions of the new columns that have a default, and that this side lacks. */
  private List<Integer> lackedBy(VersionedTable side, VersionedTable base) {
    return IntStream.range(0, deltas.columns().size())
        .filter(
            position -> {
              int id = deltas.columns().get(position).fieldId();
              return merged.definition().defaults().containsKey(id)
                  && side.schema().findField(id) == null
                  && base.schema().findField(id) == null;
            })
        .boxed()
        .toList();
  }

  /**
   * Of the {@code candidates}, the rows that this side inserted, as opposed to updated or moved.
   * One that a policy keeps against the other side's delete counts as inserted.
   */
  private LocatedRows inserted(TableDelta side, TableDelta other, List<RowSource> candidates) {
    List<Integer> key = TableVersions.positions(merged.shape().key(), deltas.columns());
    if (key.isEmpty()) {
      return RowMultiset.net(side.removed(), side.added()).gained(candidates);
    }
    LocatedRows rows = LocatedRows.of(candidates);
    LocatedRows old = LocatedRows.of(List.of(side.removed(), other.removed()));
    LocatedRows deleted =
        except(
            LocatedRows.of(List.of(other.removed())), LocatedRows.of(List.of(other.added())), key);
    LocatedRows fresh = except(rows, except(old, deleted, key), key);
    // A row that the other side has just so keeps its nulls.
    return except(
        fresh,
        LocatedRows.of(List.of(other.added())),
        IntStream.range(0, deltas.columns().size()).boxed().toList());
  }

  private static LocatedRows except(LocatedRows rows, LocatedRows others, List<Integer> positions) {
    return rows.in(
        Cells.join(
            Plan.JoinKind.ANTI,
            rows.plan(),
            rows.values(positions),
            others.plan(),
            others.values(positions)));
  }

  private void rewrite(LocatedRows rows, List<Integer> lacked, Consumer<LocatedRows> discard) {
    discard.accept(rows);
    ColumnDefaults defaults = new ColumnDefaults(TableRules.of(merged, context), context);
    List<Expr> values = new ArrayList<>(rows.values());
    for (int position : lacked) {
      values.set(position, Exprs.cast(defaults.valueOf(position), values.get(position).type()));
    }
    edit.write(Cells.select(rows.plan(), values));
  }
}
